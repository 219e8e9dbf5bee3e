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

/// Throws an InputError if it is missing or of another shape.
const Array& find_array(const Arrays& arrays, const std::string& name, const std::vector<std::int64_t>& shape);

/// Throws an InputError unless there are as many arrays as a network has weights.
void expect_count(const Arrays& arrays, std::size_t count);

}  // namespace phasecast::learn
