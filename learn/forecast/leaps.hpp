#pragma once

#include "learn/forecast/options.hpp"
#include "learn/models/model_file.hpp"

namespace phasecast::learn {

/// Writes a shard of the start and of the frames that leap models forecast, alone or with the solver.
/// `first` is the first of the options' models.
void forecast_leaps(const ForecastOptions& options, ModelFile first);

}  // namespace phasecast::learn
