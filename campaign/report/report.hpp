#pragma once

#include <string>

#include "campaign/results/results.hpp"

namespace phasecast::campaign {

/// Writes report.html and figures/ from whatever is finished. The page ends by quoting `settings`.
void write_report(const Results& results, const std::string& settings);

}  // namespace phasecast::campaign
