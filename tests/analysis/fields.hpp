#pragma once

#include <random>
#include <vector>

#include "core/geometry.hpp"

namespace phasecast::test {

inline std::mt19937 seeded(unsigned seed) { return std::mt19937(seed); }

inline Extents cell_at(Index index, const Extents& size) {
  return {index / (size[1] * size[2]), index / size[2] % size[1], index % size[2]};
}

/// Any boundaries and spacing, with sides from `least` to `most` cells.
inline Grid random_grid(std::mt19937& random, int dimensions, Index least, Index most) {
  Grid grid{dimensions, {1, 1, 1}, std::uniform_real_distribution(0.3, 2.0)(random)};
  for (int axis = 0; axis < dimensions; ++axis) {
    grid.size[axis] = std::uniform_int_distribution(least, most)(random);
    grid.boundary[axis] = random() % 3 == 0 ? Boundary::no_flux : Boundary::periodic;
  }
  return grid;
}

inline Frame random_frame(std::mt19937& random, const Extents& size, int fields, float low, float high) {
  Frame frame{size, fields, std::vector<float>(fields * volume(size))};
  for (float& value : frame.values) value = std::uniform_real_distribution(low, high)(random);
  return frame;
}

}  // namespace phasecast::test
