#pragma once

#include <vector>

#include "campaign/plan/study.hpp"

namespace phasecast::campaign {

/// The earliest time of a last input: with inputs from the model's training times on, and a forecast that it has not
/// seen.
double earliest_start(const Case& test);

/// Completes `test`, which names a model, trajectories and a start, with the times and runs that the study asks for.
/// Returns one case, or one for each leap. Refuses times that the data do not store.
std::vector<Case> plan_forecasts(const Study& study, const Setting& entry, Case test, TaskGraph& tasks);

/// One time or a list of them, sorted.
std::vector<double> read_times(const Setting& setting);

}  // namespace phasecast::campaign
