#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/geometry.hpp"

namespace phasecast {

/// A grid cut into one block per rank. Ranks are numbered with the last axis fastest.
class Partition {
 public:
  /// One stage reaches this far, so a cut may leave no block thinner.
  static constexpr Index thinnest_allowed = 3;

  /// Chooses the cuts with the least surface. Throws an InputError if the grid is too small for `ranks`.
  Partition(const Grid& grid, int ranks, int rank);

  const Grid& grid() const { return grid_; }
  const Block& owned() const { return owned_; }

  /// The sizes of all blocks along an axis.
  std::vector<Index> extents(int axis) const;

  /// The smallest extent of any block along any of the grid's axes.
  Index thinnest() const;

  /// The rank before (-1) or after (+1) this one along an axis; none at a wall.
  std::optional<int> neighbour(int axis, int direction) const;

 private:
  Index start(int axis, int position) const { return grid_.size[axis] * position / counts_[axis]; }

  Grid grid_;
  std::array<int, 3> counts_;
  std::array<int, 3> position_;
  Block owned_;
};

}  // namespace phasecast
