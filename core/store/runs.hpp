#pragma once

// Arrays of any number of axes, whose last axis is contiguous.

#include <functional>
#include <numeric>
#include <vector>

#include "core/geometry.hpp"

namespace phasecast {

/// One number for each axis.
using Sizes = std::vector<Index>;

/// A part of an array: along each axis, `count` places from `start`.
struct Box {
  Sizes start, count;

  /// A block of each of several `arrays` that are stored as [array][x][y][z].
  static Box of(Index arrays, const Block& block) {
    return {{0, block.offset[0], block.offset[1], block.offset[2]},
            {arrays, block.size[0], block.size[1], block.size[2]}};
  }
};

inline Index product(const Sizes& sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), Index{1}, std::multiplies());
}

inline Sizes strides_of(const Sizes& shape) {
  Sizes strides(shape.size());
  std::exclusive_scan(shape.rbegin(), shape.rend(), strides.rbegin(), Index{1}, std::multiplies());
  return strides;
}

/// Calls visit(index in the box, index in the array, count) for each stretch of `box` that is contiguous in the array.
template <class Visitor>
void for_each_run(const Sizes& shape, const Box& box, const Visitor& visit) {
  const Sizes strides = strides_of(shape);
  std::size_t outer = shape.size();  // The axes that a run does not span.
  Index count = 1;
  while (outer > 0 && count == strides[outer - 1]) count *= box.count[--outer];
  const Index corner = std::inner_product(box.start.begin(), box.start.end(), strides.begin(), Index{0});
  for (Index local = 0, all = product(box.count); local < all; local += count) {
    Index global = corner, rest = local / count;
    for (std::size_t axis = outer; axis-- > 0; rest /= box.count[axis])
      global += rest % box.count[axis] * strides[axis];
    visit(local, global, count);
  }
}

}  // namespace phasecast
