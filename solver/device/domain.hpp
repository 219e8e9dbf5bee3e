#pragma once

#include "solver/device/memory.hpp"
#include "solver/grid/cells.hpp"
#include "solver/grid/neighbours.hpp"
#include "solver/integrator.hpp"

namespace phasecast::device {

/// What a kernel knows of a block.
struct Geometry {
  static constexpr int ghosts = 3;

  Vector<int, 3> size;
  /// Per local axis, what index -ghosts ... size + ghosts - 1 adds to a cell's offset. A ghost whose image
  /// this rank owns points at that image, so walls and periodic axes need no halo kernel.
  Vector<const int*, 3> offsets;
};

/// How halos reach MPI.
enum class Transport {
  direct,  ///< MPI reads and writes the GPU's memory.
  staged   ///< Through pinned memory on the host.
};

/// Direct if MPI says that it can be, unless PHASECAST_STAGED_HALOS is set.
Transport best_transport();

/// Some arrays of one Layout on the device, ghost cells included.
template <class T>
class Field {
 public:
  Field(const std::string& label, const Layout& layout, int arrays)
      : memory_(label, padded_size(layout, arrays)), cells_(padded_cells(memory_.data(), layout)) {}

  Cells<T> cells() const { return cells_; }

 private:
  Array<T> memory_;
  Cells<T> cells_;
};

/// One rank's block on the device, which any number of trajectories can share.
class Domain {
 public:
  Domain(const Problem& problem, Transport transport);

  const Communicator& ranks() const { return ranks_; }
  const Layout& layout() const { return layout_; }
  const Geometry& geometry() const { return geometry_; }

  /// Whether some ghost cells are another rank's.
  bool is_cut() const { return ranks_.size() > 1; }

  /// Collective. Fills `depth` layers of those; T is float or double.
  template <class T>
  void fill_ghosts(Cells<T> cells, int arrays, Index depth);

  Scratch jobs{"phasecast::device::jobs"};  ///< A launch's arguments for each trajectory.
  Scratch plans{"phasecast::device::plans"};
  Scratch results{"phasecast::device::results"};

 private:
  struct Parcel {
    Array<std::byte> on_device{"phasecast::halo::message"};
    Array<std::byte> on_host{"phasecast::halo::staging", 0, Place::pinned_host};
  };

  template <class T>
  void exchange(Cells<T> cells, int arrays, int axis, const Faces& faces);

  const Communicator& ranks_;
  Layout layout_;
  Neighbours neighbours_;
  Transport transport_;
  Messages messages_;
  Array<int> offsets_{"phasecast::device::offsets"};
  Geometry geometry_{};
  std::array<Parcel, 2> outgoing_;  ///< [before, after]
  std::array<Parcel, 2> incoming_;
};

}  // namespace phasecast::device
