#include "solver/grid/neighbours.hpp"

#include <utility>

namespace phasecast {

Neighbours neighbours_of(int rank, const Partition& partition, const Layout& layout) {
  Neighbours neighbours;
  for (int axis = 0; axis < 3; ++axis) {
    for (int side = 0; side < 2 && layout.has(axis); ++side) {
      const std::optional<int> other = partition.neighbour(layout.grid_axis(axis), 2 * side - 1);
      if (other && *other != rank) {
        neighbours[axis][side].rank = *other;
        continue;
      }
      for (Index layer = 0; layer < layout.ghosts; ++layer) {
        const Index size = layout.size[axis];
        neighbours[axis][side].source.push_back(image_of(ghost_index(side, layer, size), size, other.has_value()));
      }
    }
  }
  return neighbours;
}

void Messages::swap(int side, int rank, const void* outgoing, void* incoming, std::size_t bytes) {
  const int count = static_cast<int>(bytes / sizeof(std::uint32_t));
  // The tag is the side that a message leaves by: on two ranks both sides have the same neighbour.
  check_mpi(MPI_Irecv(incoming, count, MPI_UINT32_T, rank, 1 - side, ranks_.handle(), &requests_[posted_++]),
            "MPI_Irecv");
  check_mpi(MPI_Isend(outgoing, count, MPI_UINT32_T, rank, side, ranks_.handle(), &requests_[posted_++]), "MPI_Isend");
}

void Messages::wait() {
  if (posted_ == 0) return;
  check_mpi(MPI_Waitall(std::exchange(posted_, 0), requests_.data(), MPI_STATUSES_IGNORE), "MPI_Waitall");
}

}  // namespace phasecast
