#include "learn/models/arrays.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/error.hpp"

namespace phasecast::learn {

const Array& find_array(const Arrays& arrays, const std::string& name, const std::vector<std::int64_t>& shape) {
  const auto found = arrays.find(name);
  if (found == arrays.end() || found->second.shape != shape) {
    throw InputError(fmt::format("it lacks a tensor {} of shape [{}]", name, fmt::join(shape, ", ")));
  }
  return found->second;
}

void expect_count(const Arrays& arrays, std::size_t count) {
  if (arrays.size() == count) return;
  throw InputError(fmt::format("it holds {} tensors, its network has {}", arrays.size(), count));
}

}  // namespace phasecast::learn
