#pragma once

#include "campaign/report/chart.hpp"
#include "campaign/report/content.hpp"

// What the report shows of one case of a speed study.

namespace phasecast::campaign {

/// An error against wall time, with a curve over each method's settings.
Chart speed_chart(const Results& results, const Study& study, const Case& test, Metric metric);

Table speed_table(const Results& results, const Study& study, const Case& test);

/// Which methods beat the solver within the bound, and after how many forecasts that repays the model.
std::string speed_finding(const Results& results, const Study& study, const Case& test);

}  // namespace phasecast::campaign
