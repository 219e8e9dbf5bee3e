#pragma once

#include <algorithm>
#include <span>

#include "solver/grid/cells.hpp"
#include "solver/grid/loops.hpp"

namespace phasecast {

template <class T>
class Buffer {
 public:
  Buffer(const std::string& label, Index size) : memory_(allocate(label, size * sizeof(T))) {}

  T* data() const { return static_cast<T*>(memory_.get()); }

 private:
  std::shared_ptr<void> memory_;
};

/// Some arrays of one Layout, ghost cells included.
template <class T>
class Field {
 public:
  Field(const std::string& label, const Layout& layout, int arrays)
      : layout_(layout),
        arrays_(arrays),
        buffer_(label, padded_size(layout, arrays)),
        cells_(padded_cells(buffer_.data(), layout)) {}

  int arrays() const { return arrays_; }
  Cells<T> cells() const { return cells_; }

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
  Buffer<T> buffer_;
  Cells<T> cells_;
};

}  // namespace phasecast
