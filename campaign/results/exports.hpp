#pragma once

#include "campaign/results/results.hpp"

namespace phasecast::campaign {

/// Writes results.csv (a row for each score), claims.csv (for each quantity of a claim) and tasks.csv.
void export_tables(const Results& results);

}  // namespace phasecast::campaign
