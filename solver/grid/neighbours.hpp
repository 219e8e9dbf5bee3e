#pragma once

// What a halo exchange is, wherever the cells are kept.

#include <array>
#include <vector>

#include "core/mpi/communicator.hpp"
#include "solver/grid/images.hpp"
#include "solver/grid/layout.hpp"
#include "solver/grid/partition.hpp"

namespace phasecast {

inline Index ghost_index(int side, Index layer, Index size) { return side == 0 ? -1 - layer : size + layer; }

/// Where the ghost cells on one side of a block come from.
struct Neighbour {
  int rank = MPI_PROC_NULL;   ///< Who owns the ghosts, unless this rank does.
  std::vector<Index> source;  ///< Otherwise the owned index that each layer copies, nearest layer first.

  bool remote() const { return rank != MPI_PROC_NULL; }
};

using Neighbours = std::array<std::array<Neighbour, 2>, 3>;  ///< [local axis][before, after]

Neighbours neighbours_of(int rank, const Partition& partition, const Layout& layout);

/// The cells that are sent and received along one axis: [before, after].
struct Faces {
  std::array<Box, 2> edges;
  std::array<Box, 2> ghosts;
};

/// Calls exchange(axis, box, faces) for each axis. Each passes on the ghosts of the axes before it,
/// which `box` includes, and that fills edges and corners.
template <class Exchange>
void for_each_face(const Layout& layout, Index depth, const Exchange& exchange) {
  Box box = layout.box();
  for (const int axis : {columns, rows, slices}) {
    if (!layout.has(axis)) continue;
    const Index size = layout.size[axis];
    exchange(axis, box,
             Faces{{with(box, axis, {0, depth}), with(box, axis, {size - depth, size})},
                   {with(box, axis, {-depth, 0}), with(box, axis, {size, size + depth})}});
    box[axis] = box[axis].grown(depth);
  }
}

/// One axis's messages in flight.
class Messages {
 public:
  explicit Messages(const Communicator& ranks) : ranks_(ranks) {}

  /// Starts to send `outgoing` to the rank on `side`, and to receive as much from it: floats or doubles.
  void swap(int side, int rank, const void* outgoing, void* incoming, std::size_t bytes);

  void wait();

 private:
  const Communicator& ranks_;
  std::array<MPI_Request, 4> requests_{};
  int posted_ = 0;
};

}  // namespace phasecast
