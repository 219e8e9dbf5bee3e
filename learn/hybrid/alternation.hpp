#pragma once

#include <optional>

#include "learn/evaluate/predictors.hpp"
#include "learn/evaluate/settings.hpp"
#include "learn/hybrid/solver_run.hpp"

namespace phasecast::learn {

/// The solver as a forecasting method, on one rank. Needs a KokkosRuntime.
class SolverPredictor final : public Predictor {
 public:
  SolverPredictor(const Communicator& alone, SimulationConfig config, double interval);

  /// Starts anew from this frame, which must be valid.
  void push(const Frame& frame) override;

 private:
  Prediction next() override;

  const Communicator& alone_;
  SimulationConfig config_;
  double interval_;
  Frame start_;
  std::int64_t frames_ = 0;  ///< Since the latest `push`.
  std::optional<SolverRun> run_;
};

/// The paper's hybrid: `leap` frames by another method, then `solve` by the solver from the last
/// of them made valid, and so on. Nothing checks the leaps.
class Alternation final : public Predictor {
 public:
  Alternation(Predictor& leaper, const Communicator& alone, const SimulationConfig& config, double interval,
              const EvaluationSettings& evaluation);

  void push(const Frame& frame) override;

 private:
  Prediction next() override;

  Predictor& leaper_;
  SolverPredictor solver_;
  Model model_;
  int leap_, cycle_;
  int phase_ = 0;
  std::vector<double> means_;
};

}  // namespace phasecast::learn
