#pragma once

#include "core/physics/pointwise.hpp"
#include "solver/grid/layout.hpp"

namespace phasecast {

/// What a kernel holds of some equally spaced arrays: cells[array] is that array's first owned cell.
template <class T>
struct Cells {
  T* first;
  Index stride;

  PHASECAST_POINTWISE T* operator[](int array) const { return first + array * stride; }

  /// Every array's value at one offset.
  template <int N>
  PHASECAST_POINTWISE auto at(Index offset) const {
    return tabulate<N>([&](int array) { return (*this)[array][offset]; });
  }
};

/// An odd number of lines, so that the arrays' cells do not compete for the same cache sets.
inline Index array_stride(const Layout& layout) {
  return round_up(layout.box(layout.ghosts)[slices].size() * layout.slice_stride, 64 * line) + 21 * line;
}

/// The values that some arrays take, ghost cells included. A line of margin on each side lets vector
/// loops load one step past the first and last rows.
inline Index padded_size(const Layout& layout, int arrays) { return array_stride(layout) * arrays + 2 * line; }

/// The arrays in `padded_size` values at `memory`.
template <class T>
Cells<T> padded_cells(T* memory, const Layout& layout) {
  const Box all = layout.box(layout.ghosts);
  const Index corner = layout.offset(all[slices].begin, all[rows].begin) + layout.padded_columns().begin;
  return {memory + line - corner, array_stride(layout)};
}

}  // namespace phasecast
