#pragma once

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <span>

#include "solver/grid/layout.hpp"
#include "solver/grid/loops.hpp"

namespace phasecast {

template <class T>
using Buffer = Kokkos::View<T*, ExecutionSpace::memory_space>;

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

/// Some arrays of one Layout, ghost cells included.
template <class T>
class Field {
 public:
  Field(const std::string& label, const Layout& layout, int arrays)
      : layout_(layout), arrays_(arrays), stride_(stride_for(layout)), buffer_(label, stride_ * arrays + 2 * line) {}

  int arrays() const { return arrays_; }

  /// A line of margin on each side lets vector loops load one step past the first and last rows.
  Cells<T> cells() const {
    const Box all = layout_.box(layout_.ghosts);
    const Index corner = layout_.offset(all[slices].begin, all[rows].begin) + layout_.padded_columns().begin;
    return {buffer_.data() + line - corner, stride_};
  }

  /// Copies the owned cells from or to `packed`: [array][x][y][z].
  void load(std::span<const T> packed) const {
    for_owned_rows("phasecast::field::load",
                   [=](T* row, Index from, Index count) { std::copy_n(&packed[from], count, row); });
  }
  void store(std::span<T> packed) const {
    for_owned_rows("phasecast::field::store",
                   [=](const T* row, Index to, Index count) { std::copy_n(row, count, &packed[to]); });
  }

 private:
  /// An odd number of lines, so that the arrays' cells do not compete for the same cache sets.
  static Index stride_for(const Layout& layout) {
    return round_up(layout.box(layout.ghosts)[slices].size() * layout.slice_stride, 64 * line) + 21 * line;
  }

  template <class Body>
  void for_owned_rows(const char* label, const Body& body) const {
    for_rows(label, layout_.box(), [body, layout = layout_, arrays = arrays_, all = cells()](Index slice, Index row) {
      for (int array = 0; array < arrays; ++array) {
        body(all[array] + layout.offset(slice, row), array * layout.cells() + layout.packed_offset(slice, row),
             layout.size[columns]);
      }
    });
  }

  Layout layout_;
  int arrays_;
  Index stride_;
  Buffer<T> buffer_;
};

}  // namespace phasecast
