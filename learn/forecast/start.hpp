#pragma once

#include <optional>

#include "core/store/shard.hpp"
#include "learn/forecast/options.hpp"
#include "learn/models/model_file.hpp"

namespace phasecast::learn {

/// What a forecast goes on from.
struct Start {
  SimulationConfig config;
  std::vector<Frame> frames{};  ///< The model's inputs, oldest first.
  double time = 0;
  std::optional<Shard> shard{};  ///< Where they came from, if not from .npy fields.

  /// Has the forecast's shard hold the start, a frame every so often, and the end.
  void schedule(double duration, double save_every);

  /// What identifies a forecast from here, beyond `config`.
  Json origin(const Json& model_digests) const;
};

Start read_start(const ForecastOptions& options, const ModelFile& model);

/// Refuses a forecast that cannot have these bytes for each cell.
void require_forecast_memory(const ForecastOptions& options, const SimulationConfig& config, double bytes_per_cell);

}  // namespace phasecast::learn
