#pragma once

#include <vector>

#include "campaign/plan/study.hpp"

namespace phasecast::campaign {

/// Completes `test`, which names a model and trajectories, with the times and runs that the study asks for.
/// Returns one case, or one for each leap. Refuses times that the data do not store.
std::vector<Case> plan_forecasts(const Study& study, const Setting& entry, Case test, TaskGraph& tasks);

/// One time or a list of them, sorted.
std::vector<double> read_times(const Setting& setting);

}  // namespace phasecast::campaign
