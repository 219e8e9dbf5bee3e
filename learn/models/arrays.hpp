#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace phasecast::learn {

/// A tensor outside LibTorch, in row-major order.
struct Array {
  std::vector<std::int64_t> shape;
  std::vector<float> values;

  bool operator==(const Array&) const = default;
};

using Arrays = std::map<std::string, Array>;

inline bool is_finite(const Array& array) {
  return std::ranges::all_of(array.values, [](float value) { return std::isfinite(value); });
}

}  // namespace phasecast::learn
