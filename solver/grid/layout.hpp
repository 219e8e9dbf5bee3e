#pragma once

#include <algorithm>
#include <array>

#include "core/geometry.hpp"

namespace phasecast {

struct Interval {
  Index begin = 0;
  Index end = 0;

  Index size() const { return end - begin; }
  bool empty() const { return end <= begin; }
  Interval grown(Index cells) const { return {begin - cells, end + cells}; }
};

/// Kernels see every block as slices of rows of columns: (x, y, z) in 3D and (x, -, y) in 2D.
/// Indices count from the first owned cell, so ghost cells have negative ones.
enum LocalAxis { slices, rows, columns };
using Box = std::array<Interval, 3>;

inline Box with(Box box, int axis, Interval range) {
  box[axis] = range;
  return box;
}

inline Index cells_in(const Box& box) { return box[slices].size() * box[rows].size() * box[columns].size(); }

/// Floats in a cache line, which is also the widest vector. Rows start on multiples of it.
inline constexpr Index line = 16;

constexpr Index round_up(Index value, Index multiple) { return (value + multiple - 1) / multiple * multiple; }

/// Where a block's cells and the ghost cells around them lie in one array.
struct Layout {
  int dimensions;
  Extents size;
  Index ghosts;
  Index row_stride;
  Index slice_stride;

  Layout(const Block& owned, int grid_dimensions, Index ghost_depth)
      : dimensions(grid_dimensions),
        size(dimensions == 3 ? owned.size : Extents{owned.size[0], 1, owned.size[1]}),
        ghosts(ghost_depth),
        row_stride(round_up(size[columns] + 2 * ghosts, line)),
        slice_stride(row_stride * box(ghosts)[rows].size()) {}

  bool has(int axis) const { return axis != rows || dimensions == 3; }
  int grid_axis(int axis) const { return axis == columns ? dimensions - 1 : axis; }

  /// The owned cells and `depth` layers of ghosts.
  Box box(Index depth = 0) const {
    return {Interval{0, size[slices]}.grown(depth), Interval{0, size[rows]}.grown(has(rows) ? depth : 0),
            Interval{0, size[columns]}.grown(depth)};
  }

  /// A whole row, padding included. Where there is room, a row of doubles has its first owned cell on a line.
  Interval padded_columns() const {
    const Index margin = std::min(round_up(ghosts, line / 2), row_stride - size[columns] - ghosts);
    return {-margin, row_stride - margin};
  }

  /// The offset of a row's first owned cell from the block's.
  Index offset(Index slice, Index row) const { return slice * slice_stride + row * row_stride; }

  /// The same in an array of the owned cells alone.
  Index packed_offset(Index slice, Index row) const { return (slice * size[rows] + row) * size[columns]; }

  Index cells() const { return volume(size); }
};

}  // namespace phasecast
