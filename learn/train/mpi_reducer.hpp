#pragma once

#include "core/mpi/communicator.hpp"
#include "learn/train/reducer.hpp"

namespace phasecast::learn {

/// Sums in host memory and at once, in buckets small enough for MPI's own buffers to stay in the cache.
class MpiReducer final : public Reducer {
 public:
  explicit MpiReducer(const Communicator& ranks, std::size_t bucket_values = 1 << 17);

  std::size_t bucket_values() const override { return bucket_values_; }
  void start_sum(std::span<float> bucket) override { ranks_.all_reduce(bucket, MPI_SUM); }
  void agree(std::span<float> values) override;

 private:
  Communicator ranks_;
  std::size_t bucket_values_;
};

}  // namespace phasecast::learn
