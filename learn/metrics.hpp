#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "learn/data/batch.hpp"

namespace phasecast::learn {

/// A frame and its picture. A network's picture is its own output, which no composition may match.
struct Prediction {
  Frame frame;
  Pixels picture;

  static Prediction of(Frame frame);
};

using Metrics = std::vector<std::pair<std::string_view, double>>;

/// picture_mse, mse, vrmse and mass_drift.
Metrics errors(const Prediction& forecast, const Prediction& truth);
Metrics errors(const Frame& forecast, const Frame& truth);

}  // namespace phasecast::learn
