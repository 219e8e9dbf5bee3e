#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "learn/data/batch.hpp"

namespace phasecast::learn {

/// Sums of windows' mean squared errors.
struct LossSums {
  double windows = 0;
  double model = 0;
  double persistence = 0;
  double linear = 0;  ///< Stays 0 with one input frame.

  /// With the trivial forecasts' losses on this batch.
  static LossSums of(const Batch& batch, double model);

  LossSums& operator+=(const LossSums& other);
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LossSums, windows, model, persistence, linear)

struct Epoch {
  std::int64_t updates = 0;  ///< Since the start of the training, as is `seconds`.
  double seconds = 0;
  LossSums train{}, valid{};
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Epoch, updates, seconds, train, valid)

/// How far a training has come. `current.updates` is also the sampler's whole state.
struct History {
  std::vector<Epoch> finished;
  Epoch current;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(History, finished, current)

/// One row per finished epoch.
std::string loss_table(const History& history, int input_frames);

}  // namespace phasecast::learn
