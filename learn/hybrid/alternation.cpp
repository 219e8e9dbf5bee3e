#include "learn/hybrid/alternation.hpp"

#include "core/analysis/measures.hpp"

namespace phasecast::learn {
namespace {

SteppingConfig explicit_stepping(SteppingConfig stepping) {
  if (stepping.method == Method::implicit) stepping.method = Method::adaptive;
  return stepping;
}

}  // namespace

SolverPredictor::SolverPredictor(const Communicator& alone, const SimulationConfig& config, double interval)
    : problem_(alone, config.model, config.grid, explicit_stepping(config.stepping)), interval_(interval) {}

void SolverPredictor::push(const Frame& frame) {
  latest_ = frame;
  frames_ = 0;
}

Prediction SolverPredictor::next() {
  if (frames_ == 0) {
    integrator_ = make_explicit_integrator(problem_, starting_state(0, {latest_.values.begin(), latest_.values.end()}));
  }
  const double time = static_cast<double>(++frames_) * interval_;
  integrator_->advance_to(time);
  integrator_->sample(time, std::span(latest_.values));
  return Prediction::of(latest_);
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
