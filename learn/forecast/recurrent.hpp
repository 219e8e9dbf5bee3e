#pragma once

#include "learn/forecast/options.hpp"

namespace phasecast::learn {

/// Writes a shard of the start and of each frame that a recurrent model forecasts, made valid.
void forecast_recurrent(const ForecastOptions& options);

}  // namespace phasecast::learn
