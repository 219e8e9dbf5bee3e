#pragma once

#include "learn/evaluate/trajectory.hpp"

namespace phasecast::learn {

/// Takes one trajectory over the plan's one forecast by every method and setting of a speed evaluation, and scores
/// each one's error and wall time. Returns what a TrajectoryEvaluator does. Needs a KokkosRuntime.
Json race(const TrajectoryEvaluator& job, const Shard& truth, std::size_t number, const Plan& plan);

}  // namespace phasecast::learn
