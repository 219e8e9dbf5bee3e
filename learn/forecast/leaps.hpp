#pragma once

#include "learn/forecast/options.hpp"

namespace phasecast::learn {

/// Writes a shard of the start and of the frames that leap models forecast, alone or with the solver.
void forecast_leaps(const ForecastOptions& options);

}  // namespace phasecast::learn
