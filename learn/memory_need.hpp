#pragma once

#include "learn/settings.hpp"

// The least bytes of the host's memory for each cell of one window, whose alloy has `fields` independent compositions.
// The tests hold them below measured peaks.

namespace phasecast::learn {

/// A window's frames, which stay on the host even when a GPU trains.
double window_bytes(const NetworkSettings& network, int fields);

/// With what the passes keep. A leap network's window has `leaps` in a row.
double training_bytes(const NetworkSettings& network, const TrainingSettings& training, int fields, double leaps = 1);

double forecast_bytes(const NetworkSettings& network, int fields);

/// With the trivial forecasts and the truth.
double evaluation_bytes(const NetworkSettings& network, int fields);

}  // namespace phasecast::learn
