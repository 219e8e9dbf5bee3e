#pragma once

#include <vector>

#include "learn/data/chain.hpp"

namespace phasecast::learn {

/// One frame as a network sees it: [x][y][channel].
using Pixels = std::vector<float>;

/// Windows of one grid size.
struct Batch {
  Index samples = 0;
  Extents size{1, 1, 1};
  std::vector<float> inputs{};   ///< [frame][sample][x][y][channel], oldest frame first.
  std::vector<float> targets{};  ///< [sample][x][y][channel]; none for a forecast.
  std::vector<Chain> chains{};   ///< For a leap network, in place of `inputs` and `targets`.

  bool operator==(const Batch&) const = default;
};

}  // namespace phasecast::learn
