#pragma once

#include <cstdint>
#include <span>

#include "core/geometry.hpp"

namespace phasecast {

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

/// Adds uniform noise in (-amplitude, amplitude) to a block's fields. A cell's noise is a function
/// of the seed, the field and its global index, so it does not depend on the partition.
void add_noise(std::span<double> fields, const Grid& grid, const Block& block, double amplitude, std::int64_t seed);

}  // namespace phasecast
