#pragma once

#include <vector>

#include "campaign/report/chart.hpp"
#include "campaign/report/panels.hpp"

namespace phasecast::campaign {

/// A panel's lines in one metric, with whichever baselines and truth it has. Those that all lines share come once.
/// They run over time, or over the leap; then they are at `time`, or else each error's peak.
std::vector<Series> series_of(const Results& results, const Panel& panel, Metric metric,
                              std::optional<double> time = {});

/// The times at which a study is compared over its leaps; one unset time if it is over all.
std::vector<std::optional<double>> compared_times(const Study& study);

std::vector<Chart> charts_of(const Results& results, const Study& study, const Panel& panel);

/// How far each series of a chart stays within its bound.
std::string describe_reach(const Chart& chart);

/// The first metric of each model and baseline over the ternary compositions, if there are three or more.
std::vector<TriangleMap> error_maps(const Results& results, const Study& study);

/// A point's place in the composition triangle, if it has one.
std::optional<Marker> marker_of(const Point& point);

}  // namespace phasecast::campaign
