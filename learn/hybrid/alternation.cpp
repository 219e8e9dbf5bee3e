#include "learn/hybrid/alternation.hpp"

#include "core/analysis/measures.hpp"

namespace phasecast::learn {

SolverPredictor::SolverPredictor(const Communicator& alone, SimulationConfig config, double interval)
    : alone_(alone), config_(std::move(config)), interval_(interval) {}

void SolverPredictor::push(const Frame& frame) {
  start_ = frame;
  frames_ = 0;
  run_.reset();
}

Prediction SolverPredictor::next() {
  if (!run_) run_.emplace(alone_, config_, start_);
  return Prediction::of(run_->at(static_cast<double>(++frames_) * interval_));
}

Alternation::Alternation(Predictor& leaper, const Communicator& alone, const SimulationConfig& config, double interval,
                         const EvaluationSettings& evaluation)
    : leaper_(leaper),
      solver_(alone, config, interval),
      model_(config.model),
      leap_(evaluation.leap),
      cycle_(evaluation.leap + evaluation.solve) {}

void Alternation::push(const Frame& frame) {
  leaper_.push(frame);
  means_ = mean_composition(frame);
  phase_ = 0;
}

Prediction Alternation::next() {
  const int phase = std::exchange(phase_, (phase_ + 1) % cycle_);
  Prediction prediction = phase < leap_ ? leaper_.step() : solver_.step();
  if (phase + 1 == leap_) solver_.push(make_valid(model_, prediction.frame, means_));
  if (phase >= leap_) leaper_.push(prediction.frame);
  return prediction;
}

}  // namespace phasecast::learn
