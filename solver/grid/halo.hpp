#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "core/mpi/communicator.hpp"
#include "solver/grid/field.hpp"
#include "solver/grid/partition.hpp"

namespace phasecast {

/// The cell of an axis of `size` that index `ghost` stands for. Mirrors repeat, so any depth works.
Index image_of(Index ghost, Index size, bool periodic);

/// Fills ghost cells, corners included: from neighbouring ranks, around a periodic axis, or by mirroring at a wall.
class Halo {
 public:
  Halo(const Communicator& ranks, const Partition& partition, const Layout& layout);

  /// Collective. Fills `depth` layers of each of the field's arrays; T is float or double.
  template <class T>
  void fill(const Field<T>& field, Index depth);

 private:
  struct Side {
    int rank = MPI_PROC_NULL;   ///< Who owns the ghosts, unless this rank does.
    std::vector<Index> source;  ///< Otherwise the owned index that each layer copies, nearest layer first.
    std::vector<std::byte> outgoing;
    std::vector<std::byte> incoming;
  };

  template <class T>
  void copy_own(const Field<T>& field, int axis, const Box& box, Index depth) const;
  template <class T>
  void exchange(const Field<T>& field, int axis, const Box& box, Index depth);

  const Communicator& ranks_;
  Layout layout_;
  std::array<std::array<Side, 2>, 3> sides_;  ///< [local axis][before, after]
};

}  // namespace phasecast
