#pragma once

#include <vector>

#include "core/store/shard.hpp"
#include "learn/data/window_set.hpp"
#include "learn/evaluate/settings.hpp"

namespace phasecast::learn {

/// Forecasts from one true state, each an interval after the one before. All are frame numbers in one shard.
struct Run {
  /// Oldest first: the network's inputs, and at least the two that extrapolation needs. For a leap network those two
  /// need not be an interval apart.
  Window known;
  Window targets;
};

/// What an evaluation does with one trajectory.
struct Plan {
  std::vector<Run> runs;
  Window kept;  ///< Rising.

  std::size_t forecasts() const;
  Window frames() const;  ///< All that it reads, rising.
};

/// The frames that end at `time`, `interval` apart. Refuses a shard that lacks one.
Window frames_up_to(const Shard& shard, double time, double interval, int count);

/// Refuses a shard that lacks a frame which the settings call for.
Plan plan_evaluation(const Shard& shard, const NetworkSettings& network, const EvaluationSettings& evaluation);

}  // namespace phasecast::learn
