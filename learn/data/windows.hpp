#pragma once

#include <span>
#include <utility>
#include <vector>

#include "core/config/simulation.hpp"
#include "learn/settings.hpp"

namespace phasecast::learn {

/// Frame numbers in one shard: the inputs, oldest first, then the target. For a leap network: the start, then the
/// last frame that training may use.
using Window = std::vector<std::size_t>;

/// With `from: separation` turned into this alloy's time, which is infinite if it never separates. A start from
/// a file or a formula counts as separated.
TrainingSettings for_alloy(TrainingSettings training, const SimulationConfig& config);

/// The windows whose frames are all among the rising `times`, an interval or a leap apart. They start at the
/// first stored time in the training's range, and every `every` after it.
std::vector<Window> find_windows(std::span<const double> times, const NetworkSettings& network,
                                 const TrainingSettings& training);

/// The first of the frames that are a leap after frame `start`, and the one past the last.
std::pair<std::size_t, std::size_t> leap_targets(std::span<const double> times, std::size_t start,
                                                 const NetworkSettings& network);

/// To follow "no" in a message: "3 frames lie 10 apart (network.interval)".
std::string window_needs(const NetworkSettings& network);

}  // namespace phasecast::learn
