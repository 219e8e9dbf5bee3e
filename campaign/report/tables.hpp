#pragma once

#include <vector>

#include "campaign/report/content.hpp"
#include "campaign/report/panels.hpp"
#include "campaign/results/results.hpp"

namespace phasecast::campaign {

/// A study's means over time beside the baselines', or its first metric at each leap.
std::vector<Table> study_tables(const Results& results, const Study& study, const std::vector<Panel>& panels);

ClaimRow claim_row(const Results& results, const Claim& claim);

}  // namespace phasecast::campaign
