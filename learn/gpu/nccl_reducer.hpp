#pragma once

#include <cuda_runtime_api.h>
#include <nccl.h>

#include <memory>

#include "core/mpi/communicator.hpp"
#include "learn/train/reducer.hpp"

namespace phasecast::learn {

/// Throws unless `status` is cudaSuccess.
void check_cuda(cudaError_t status, const char* call);

/// Sums in GPU memory, on a stream of its own. All but `wait` may be captured in a CUDA graph, by all ranks or none;
/// such graphs must be destroyed first. Making and destroying it are collective.
class NcclReducer final : public Reducer {
 public:
  /// The current GPU must be this rank's alone. `compute` is the stream that makes and uses the values.
  NcclReducer(const Communicator& ranks, cudaStream_t compute, std::size_t bucket_values = 1 << 19);

  std::size_t bucket_values() const override { return bucket_values_; }
  void start_sum(std::span<float> bucket) override;
  void join() override;
  void agree(std::span<float> values) override;
  void wait() override;

 private:
  struct Release {
    void operator()(cudaStream_t stream) const { cudaStreamDestroy(stream); }
    void operator()(cudaEvent_t event) const { cudaEventDestroy(event); }
    void operator()(ncclComm_t nccl) const { ncclCommDestroy(nccl); }
  };

  template <class Handle>
  using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

  /// Makes the later work of `follower` wait for the earlier work of `leader`.
  void order(cudaStream_t leader, cudaStream_t follower);

  Communicator ranks_;
  std::size_t bucket_values_;
  cudaStream_t compute_;
  Owned<cudaStream_t> exchange_;
  Owned<cudaEvent_t> event_;
  Owned<ncclComm_t> nccl_;
};

}  // namespace phasecast::learn
