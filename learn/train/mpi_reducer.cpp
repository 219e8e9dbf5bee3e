#include "learn/train/mpi_reducer.hpp"

#include <algorithm>

namespace phasecast::learn {

MpiReducer::MpiReducer(const Communicator& ranks, std::size_t bucket_values)
    : ranks_(ranks.handle()), bucket_values_(bucket_values) {}

void MpiReducer::sum(std::span<float> gradients) {
  for (std::size_t first = 0; first < gradients.size(); first += bucket_values_) {
    ranks_.all_reduce(gradients.subspan(first, std::min(bucket_values_, gradients.size() - first)), MPI_SUM);
  }
}

void MpiReducer::agree(std::span<float> values) {
  if (!ranks_.is_root()) std::ranges::fill(values, 0.0F);
  sum(values);
}

}  // namespace phasecast::learn
