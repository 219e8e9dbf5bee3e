#pragma once

#include <optional>
#include <string>

#include "campaign/report/content.hpp"
#include "campaign/results/statistics.hpp"

namespace phasecast::campaign {

/// Three significant digits, or the whole part if it has more: "2.31e-4", "0.984", "1270".
std::string format_number(double value);

/// As short as it can be written: "1e-3", "40".
std::string format_bound(double value);

/// The mean, with the deviation over seeds aside; a dash if nothing was measured.
Cell spread_cell(const std::optional<Spread>& spread);

std::string metric_label(Metric metric);
std::string predictor_label(Predictor predictor);

/// Says in a sentence or two what a study measured.
std::string describe_method(const Study& study);

}  // namespace phasecast::campaign
