#include "learn/train/mpi_reducer.hpp"

#include <algorithm>

namespace phasecast::learn {

MpiReducer::MpiReducer(const Communicator& ranks, std::size_t bucket_values)
    : ranks_(ranks.handle()), bucket_values_(bucket_values) {}

void MpiReducer::join() {
  for (const std::span<float> bucket : queued_) ranks_.all_reduce(bucket, MPI_SUM);
  queued_.clear();
}

void MpiReducer::agree(std::span<float> values) {
  if (!ranks_.is_root()) std::ranges::fill(values, 0.0F);
  sum(*this, values);
}

}  // namespace phasecast::learn
