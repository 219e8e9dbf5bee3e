#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace phasecast {

/// At most `most` evenly spread indices below `count`, with the first and the last.
inline std::vector<std::size_t> spread(std::size_t count, std::size_t most) {
  std::vector<std::size_t> indices(std::min(count, most));
  for (std::size_t i = 1; i < indices.size(); ++i) indices[i] = i * (count - 1) / (indices.size() - 1);
  return indices;
}

}  // namespace phasecast
