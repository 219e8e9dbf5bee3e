#pragma once

#include <deque>

#include "learn/data/encoding.hpp"
#include "learn/forecast/course.hpp"
#include "learn/metrics.hpp"
#include "learn/models/forecaster.hpp"

namespace phasecast::learn {

/// A way to forecast frames, one interval after another.
class Predictor {
 public:
  virtual ~Predictor() = default;

  /// Makes this frame the latest.
  virtual void push(const Frame& frame) = 0;

  /// Forecasts the frame after the latest, and makes it the latest.
  Prediction step();

  std::int64_t steps() const { return steps_; }
  double seconds() const { return seconds_; }  ///< Spent in `step`.

 private:
  virtual Prediction next() = 0;

  std::int64_t steps_ = 0;
  double seconds_ = 0;
};

/// Runs a recurrent network on its own outputs, exactly as it gave them.
class NetworkPredictor final : public Predictor {
 public:
  NetworkPredictor(const Forecaster& forecaster, const Encoding& encoding, int input_frames);
  void push(const Frame& frame) override;

 private:
  Prediction next() override;
  void remember(Pixels pixels);

  const Forecaster& forecaster_;
  Encoding encoding_;
  std::size_t input_frames_;
  Extents size_{1, 1, 1};
  std::deque<Pixels> inputs_;
};

/// Runs a leap network on its own outputs, an interval at a time.
class LeapPredictor final : public Predictor {
 public:
  LeapPredictor(TimedLeaper network, double interval) : network_(std::move(network)), interval_(interval) {}
  void push(const Frame& frame) override;

 private:
  Prediction next() override;

  TimedLeaper network_;
  double interval_;
  Frame latest_;
  std::vector<double> means_;
};

/// Continues the line through the last two frames, at `slope` times its own: 0 is persistence.
class Extrapolation final : public Predictor {
 public:
  explicit Extrapolation(double slope) : slope_(slope) {}
  void push(const Frame& frame) override;

 private:
  Prediction next() override;

  double slope_;
  Frame previous_, given_;
  double lead_ = 0;  ///< Steps since `given_`.
  Frame latest_;
};

}  // namespace phasecast::learn
