#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace phasecast {

using Index = std::int64_t;

/// One number per axis, x first. The last axis of a grid is contiguous in memory; a 2D grid's z extent is 1.
using Extents = std::array<Index, 3>;

constexpr Index volume(const Extents& size) { return size[0] * size[1] * size[2]; }

enum class Boundary { periodic, no_flux };

/// A box of cell-centred cells. Cell i of an axis has its centre at (i + 1/2) spacing.
struct Grid {
  int dimensions = 2;
  Extents size{128, 128, 1};
  double spacing = 1.0;
  std::array<Boundary, 3> boundary{Boundary::periodic, Boundary::periodic, Boundary::periodic};

  Index cells() const { return volume(size); }
  bool operator==(const Grid&) const = default;
};

/// The cells that one rank owns, in global indices.
struct Block {
  Extents offset{0, 0, 0};
  Extents size{1, 1, 1};

  Index cells() const { return volume(size); }
};

/// Calls visit(global position) for a block's cells, in the order of its arrays.
template <class Visit>
void for_each_cell(const Block& block, const Visit& visit) {
  for (Index x = 0; x < block.size[0]; ++x) {
    for (Index y = 0; y < block.size[1]; ++y) {
      for (Index z = 0; z < block.size[2]; ++z)
        visit(Extents{block.offset[0] + x, block.offset[1] + y, block.offset[2] + z});
    }
  }
}

/// The independent compositions (A, and B if ternary) of a whole grid at one time.
struct Frame {
  Extents size{1, 1, 1};
  int fields = 1;
  std::vector<float> values;  ///< [field][x][y][z]

  std::span<const float> field(int index) const {
    return std::span(values).subspan(index * volume(size), volume(size));
  }
};

}  // namespace phasecast
