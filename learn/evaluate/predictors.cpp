#include "learn/evaluate/predictors.hpp"

#include <algorithm>
#include <cmath>

#include "core/analysis/measures.hpp"
#include "core/error.hpp"
#include "core/stopwatch.hpp"

namespace phasecast::learn {

Prediction Predictor::step() {
  const Stopwatch stopwatch;
  Prediction prediction = next();
  seconds_ += stopwatch.seconds();
  ++steps_;
  return prediction;
}

NetworkPredictor::NetworkPredictor(const Forecaster& forecaster, const Encoding& encoding, int input_frames)
    : forecaster_(forecaster), encoding_(encoding), input_frames_(input_frames) {}

void NetworkPredictor::remember(Pixels pixels) {
  inputs_.push_back(std::move(pixels));
  if (inputs_.size() > input_frames_) inputs_.pop_front();
}

void NetworkPredictor::push(const Frame& frame) {
  size_ = frame.size;
  remember(encoding_.encode(frame));
}

Prediction NetworkPredictor::next() {
  Batch batch{.samples = 1, .size = size_};
  for (const Pixels& input : inputs_) batch.inputs.insert(batch.inputs.end(), input.begin(), input.end());
  Pixels output = forecaster_.predict(batch);
  if (std::ranges::any_of(output, [](float value) { return std::isnan(value); })) {
    throw Error("the network's forecast is not finite", ExitCode::diverged);
  }
  Frame frame = encoding_.decode(output, size_);
  remember(output);
  if (encoding_.representation == Representation::pictures) return {std::move(frame), std::move(output)};
  return Prediction::of(std::move(frame));
}

void LeapPredictor::push(const Frame& frame) {
  latest_ = frame;
  means_ = mean_composition(frame);
}

Prediction LeapPredictor::next() {
  latest_ = network_.leap(latest_, interval_, means_);
  return Prediction::of(latest_);
}

void Extrapolation::push(const Frame& frame) {
  previous_ = std::exchange(latest_, frame);
  given_ = frame;
  lead_ = 0;
}

Prediction Extrapolation::next() {
  latest_.values = extrapolate(previous_.values, given_.values, slope_ * ++lead_);
  return Prediction::of(latest_);
}

}  // namespace phasecast::learn
