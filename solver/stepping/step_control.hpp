#pragma once

#include <optional>

#include "solver/stepping/counts.hpp"
#include "solver/stepping/increments.hpp"

namespace phasecast {

/// The decisions of the adaptive method for one trajectory, apart from its arrays. An attempt at a step
/// predicts, linearises, asks for a `plan`, runs its stages, corrects and is judged.
class StepControl {
 public:
  struct Correction {
    ChebyshevPlan plan;
    double unit;  ///< In which to measure it.
  };

  StepControl(double tolerance, const Json& saved);

  double time() const { return time_; }

  /// Whether the first step's length is known. If not, pass the start's rates to `start`.
  bool started() const { return proposal_ > 0; }
  void start(const DecayRates& rates);

  Extrapolation at(double time) const { return history_.at(time - time_); }
  Extrapolation prediction() const { return history_.at(proposal_); }
  double gamma() const { return history_.gamma(proposal_); }

  /// Nothing, if the attempt has already failed.
  std::optional<Correction> plan(const DecayRates& rates, const Increments& increments);

  /// Accepts the step or not, and proposes the next.
  void judge(const Correction& correction, const CorrectionSize& size, Increments& increments);

  /// Whether the latest attempt was accepted. Throws a CollectiveError if no other is worth making.
  bool accepted() const;

  void save(Json& controller) const;

 private:
  void reject(const char* fault, double factor);

  double tolerance_;
  double time_;
  double proposal_;
  StepHistory history_;
  Counts counts_;
  int rejections_;  ///< Since the latest accepted step.
  const char* fault_ = "";
};

}  // namespace phasecast
