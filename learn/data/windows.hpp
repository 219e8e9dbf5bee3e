#pragma once

#include <span>
#include <vector>

#include "learn/settings.hpp"

namespace phasecast::learn {

/// Frame numbers in one shard: the inputs, oldest first, then the target.
using Window = std::vector<std::size_t>;

/// The windows whose frames are all among the rising `times`, an interval apart. They start at the
/// first stored time in the training's range, and every `every` after it.
std::vector<Window> find_windows(std::span<const double> times, const NetworkSettings& network,
                                 const TrainingSettings& training);

}  // namespace phasecast::learn
