#include "learn/metrics.hpp"

#include <cmath>

#include "core/analysis/measures.hpp"
#include "learn/data/encoding.hpp"

namespace phasecast::learn {
namespace {

/// As The Well defines it: each field's RMS error over its true standard deviation, averaged over the fields.
double vrmse(const Frame& forecast, const Frame& truth) {
  double sum = 0;
  for (int field = 0; field < truth.fields; ++field) {
    Moments moments;
    moments.add(truth.field(field));
    const double variance = moments.deviation() * moments.deviation();
    sum += std::sqrt(mean_squared_error(forecast.field(field), truth.field(field)) / (variance + 1e-7));
  }
  return sum / truth.fields;
}

double mass_drift(const Frame& forecast, const Frame& truth) {
  double largest = 0;
  for (int field = 0; field < truth.fields; ++field) {
    largest = std::max(largest, std::abs(mean(forecast.field(field)) - mean(truth.field(field))));
  }
  return largest;
}

}  // namespace

Prediction Prediction::of(Frame frame) {
  Pixels picture = Encoding{Representation::pictures, frame.fields}.encode(frame);
  return {std::move(frame), std::move(picture)};
}

Metrics errors(const Prediction& forecast, const Prediction& truth) {
  return {{"picture_mse", mean_squared_error(forecast.picture, truth.picture)},
          {"mse", mean_squared_error(forecast.frame.values, truth.frame.values)},
          {"vrmse", vrmse(forecast.frame, truth.frame)},
          {"mass_drift", mass_drift(forecast.frame, truth.frame)}};
}

Metrics errors(const Frame& forecast, const Frame& truth) {
  return errors(Prediction::of(forecast), Prediction::of(truth));
}

}  // namespace phasecast::learn
