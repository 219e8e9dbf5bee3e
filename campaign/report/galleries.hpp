#pragma once

#include <optional>
#include <vector>

#include "campaign/report/chart.hpp"
#include "campaign/report/content.hpp"
#include "campaign/report/panels.hpp"
#include "core/analysis/picture.hpp"

// What a study's frames show. Each takes the first seed and the first trajectory, and leaves out what is unfinished.

namespace phasecast::campaign {

/// Each line's frames at the study's `show` times.
Gallery sequence_gallery(const Results& results, const Study& study, const Panel& panel);

/// The truth, each line's forecasts and their differences from it, at the study's `show` times.
Gallery forecast_gallery(const Results& results, const Study& study, const Panel& panel);

/// A rollout's truth, forecast and difference through time.
Gallery rollout_slider(const Results& results, const Panel& panel);

/// A rollout's structure factors, true and forecast, at the study's `show` times.
Chart structure_chart(const Results& results, const Study& study, const Panel& panel);

/// The last `show` frame at each ternary composition, if there are three or more.
std::optional<TriangleMap> morphology_map(const Results& results, const Study& study, Palette palette);

}  // namespace phasecast::campaign
