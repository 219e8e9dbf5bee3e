#pragma once

#include "core/geometry.hpp"

namespace phasecast {

/// Calls visit(index in the block, index in the whole, count) for each stretch of `block` that is
/// contiguous in `arrays` arrays stored as [array][x][y][z].
template <class Visitor>
void for_each_run(Index arrays, const Extents& size, const Block& block, const Visitor& visit) {
  const bool whole_rows = block.size[2] == size[2], whole_planes = whole_rows && block.size[1] == size[1];
  const Index count = whole_planes ? block.cells() : whole_rows ? block.size[1] * size[2] : block.size[2];
  for (Index local = 0; local < arrays * block.cells(); local += count) {
    const Index row = local % block.cells() / block.size[2];
    const Index x = block.offset[0] + row / block.size[1], y = block.offset[1] + row % block.size[1];
    visit(local, ((local / block.cells() * size[0] + x) * size[1] + y) * size[2] + block.offset[2], count);
  }
}

}  // namespace phasecast
