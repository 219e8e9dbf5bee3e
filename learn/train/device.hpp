#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "core/mpi/communicator.hpp"
#include "learn/train/reducer.hpp"

namespace phasecast::learn {

using Work = std::function<void()>;

/// Does some work, and returns what repeats its operations on the same memory without running its host code;
/// or nothing, if the device cannot record.
using Recorder = std::function<Work(const Work&)>;

/// Where a rank trains. This class is the CPU, and a GPU overrides it.
class Device {
 public:
  struct Traits {
    std::string name = "the CPU";
    int gpu = -1;         ///< CUDA's number for it; -1 is the host.
    bool staged = false;  ///< Whether batches go through staging memory to one fixed place, as recordings need.
    bool bf16 = false;    ///< Whether recurrent networks train under autocast.
  };

  Device() = default;
  explicit Device(Traits traits) : traits_(std::move(traits)) {}
  virtual ~Device() = default;

  const Traits& traits() const { return traits_; }

  /// Collective.
  virtual std::unique_ptr<Reducer> connect(const Communicator& ranks) const;

  /// The recordings of one recorder share their temporary memory.
  virtual Recorder recorder() const;

  /// Lets `change` work on the host's `values` in the device's memory.
  virtual void edit(std::span<float> values, const std::function<void(std::span<float>)>& change) const {
    change(values);
  }

 private:
  Traits traits_;
};

struct Gpu {
  int index = 0;
  std::string identity;  ///< Differs between GPUs, however each rank numbers them.
  std::string name{};
  bool has_bf16 = false;
};

/// What `find` gives for this rank's number on its machine. Throws a CollectiveError with the reason unless every rank
/// has a GPU to itself, which NCCL requires. Collective.
Gpu claim_gpu(const Communicator& world, const std::function<Gpu(int local_rank)>& find);

}  // namespace phasecast::learn
