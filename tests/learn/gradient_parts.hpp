#pragma once

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

#include "learn/random.hpp"

// Made-up gradients, for the tests of both reducers.
namespace phasecast::learn {

inline std::vector<float> gradients_of(int rank, std::size_t count) {
  Random random(rank, count);
  std::vector<float> values(count);
  for (float& value : values) value = static_cast<float>(random.normal());
  return values;
}

struct Parts {
  std::vector<std::size_t> sizes;

  std::size_t start(std::size_t part) const { return std::reduce(sizes.data(), sizes.data() + part); }
  std::size_t total() const { return start(sizes.size()); }
  std::span<float> of(std::span<float> values, std::size_t part) const {
    return values.subspan(start(part), sizes[part]);
  }

  std::vector<std::size_t> order(int seed) const {
    std::vector<std::size_t> parts(sizes.size());
    std::iota(parts.begin(), parts.end(), 0);
    std::ranges::shuffle(parts, std::mt19937(seed));
    return parts;
  }
};

inline Parts draw_parts(int seed, std::size_t largest) {
  Random random(seed, 0);
  Parts parts{std::vector<std::size_t>(1 + random.below(12))};
  for (std::size_t& size : parts.sizes) size = 1 + random.below(largest);
  return parts;
}

}  // namespace phasecast::learn
