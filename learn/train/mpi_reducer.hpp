#pragma once

#include "core/mpi/communicator.hpp"
#include "learn/train/reducer.hpp"

namespace phasecast::learn {

/// Sums in host memory, in buckets small enough for MPI's own buffers to stay in the cache. They queue until `join`:
/// no core is free to sum beside the backward pass, and each wait within it would add the ranks' jitter.
class MpiReducer final : public Reducer {
 public:
  explicit MpiReducer(const Communicator& ranks, std::size_t bucket_values = 1 << 17);

  std::size_t bucket_values() const override { return bucket_values_; }
  void start_sum(std::span<float> bucket) override { queued_.push_back(bucket); }
  void join() override;
  void agree(std::span<float> values) override;

 private:
  Communicator ranks_;
  std::size_t bucket_values_;
  std::vector<std::span<float>> queued_;
};

}  // namespace phasecast::learn
