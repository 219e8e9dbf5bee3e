#pragma once

#include <vector>

#include "campaign/report/content.hpp"
#include "campaign/results/results.hpp"

namespace phasecast::campaign {

/// The unfinished tasks and their causes, failures first; no table if there are none.
std::vector<Table> missing_tasks(const Results& results);

/// The data sets, the models, and the time that each stage took.
std::vector<Table> inventory(const Results& results);

}  // namespace phasecast::campaign
