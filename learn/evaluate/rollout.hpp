#pragma once

#include <deque>

#include "learn/data/encoding.hpp"
#include "learn/models/forecaster.hpp"

namespace phasecast::learn {

/// A forecast frame, and its picture as [x][y][red, green, blue].
struct Prediction {
  Frame frame;
  Pixels picture;

  static Prediction of(Frame frame);
};

/// Runs a network on its own outputs, exactly as it gave them.
class Rollout {
 public:
  Rollout(const Forecaster& forecaster, const Encoding& encoding, int input_frames);

  /// Makes this frame the latest input.
  void push(const Frame& frame);

  /// Forecasts the frame after the latest input, and makes it the latest.
  Prediction step();

  std::int64_t steps() const { return steps_; }
  double seconds() const { return seconds_; }  ///< Spent in `step`.

 private:
  void remember(Pixels pixels);

  const Forecaster& forecaster_;
  Encoding encoding_;
  std::size_t input_frames_;
  Extents size_{1, 1, 1};
  std::deque<Pixels> inputs_;
  std::int64_t steps_ = 0;
  double seconds_ = 0;
};

/// The nearest frame to `forecast` that has these `means` and from which the solver can start.
Frame make_valid(const Model& model, const Frame& forecast, std::span<const double> means);

}  // namespace phasecast::learn
