#pragma once

#include <map>
#include <vector>

#include "core/geometry.hpp"
#include "learn/train/device.hpp"

namespace phasecast::learn {

/// Records work that keeps coming back, and from then on replays it. What it does depends on the keys so far and on
/// nothing else, because NCCL requires that all ranks record an exchange or none.
class Replays {
 public:
  /// In these, cuDNN and cuBLAS choose kernels and take memory, and NCCL connects; a recording must do none of that.
  static constexpr int plain_runs = 2;

  /// Work with further keys is never recorded.
  static constexpr std::size_t most_keys = 64;

  explicit Replays(Recorder recorder) : recorder_(std::move(recorder)) {}

  /// Work with equal keys must make the same operations on the same memory.
  void run(const std::vector<Index>& key, const Work& work) {
    if (entries_.size() == most_keys && !entries_.contains(key)) return work();
    auto& [runs, replay] = entries_[key];
    if (replay) return replay();
    if (++runs <= plain_runs) return work();
    replay = recorder_(work);
  }

 private:
  struct Entry {
    Index runs = 0;
    Work replay;
  };

  Recorder recorder_;
  std::map<std::vector<Index>, Entry> entries_;
};

}  // namespace phasecast::learn
