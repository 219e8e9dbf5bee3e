#include "solver/stepping/euler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "solver/stepping/counts.hpp"

namespace phasecast {
namespace {

constexpr double share_of_limit = 0.7;

/// The paper's step, in the time by which its binary alloy's curvature and gradient energy are 1.
constexpr double share_of_separation_time = 0.005;

/// Steps between checks of stability, the only times that ranks agree on anything.
constexpr double burst = 64;
constexpr int most_retries = 10;

class Euler final : public Integrator {
 public:
  Euler(const Problem& problem, SolverState state, std::unique_ptr<EulerFields> fields)
      : Integrator(std::move(state)),
        ranks_(problem.ranks),
        chosen_step_(problem.stepping.step),
        time_(state_.controller.at("time")),
        counts_(state_.controller.value("counts", Counts{})),
        fields_(std::move(fields)) {
    fields_->load(state_.fields);
    rates_ = fields_->decay_rates();
    if (counts_.steps == 0 && chosen_step_ > limit()) {
      throw CollectiveError(fmt::format("time.step: {} is unstable; the limit is {:.3g} at the start and falls as the "
                                        "alloy separates. Leave time.step out to have a stable one chosen",
                                        chosen_step_.value_or(0), limit()),
                            ExitCode::bad_input);
    }
  }

  double time() const override { return time_; }

  void step(double target) override {
    const double separation_time = rates_.gradient.most / (rates_.bulk.least * rates_.bulk.least);
    double longest =
        chosen_step_.value_or(std::min(share_of_limit * limit(), share_of_separation_time * separation_time));
    fields_->store(state_.fields);
    // The limit can fall within a burst, as at a sharp start. A step of our own choice is then shortened.
    for (int retries = 0;; ++retries) {
      const char* fault = try_burst(target, longest);
      if (fault == nullptr) return;
      if (chosen_step_ || retries == most_retries) {
        throw CollectiveError(
            fmt::format("diverged after t = {:.6g}: {}. Euler's step was {:.3g}, and its stability limit {:.3g} "
                        "until then; shorten time.step, or use method: adaptive",
                        time_, fault, longest, limit()),
            ExitCode::diverged);
      }
      fields_->load(state_.fields);
      longest /= 4;
      ++counts_.rejected;
    }
  }

 private:
  void update_state() override {
    fields_->store(state_.fields);
    state_.controller = {{"time", time_}, {"counts", counts_}};
  }

  double limit() const { return 2 / rates_.radius(); }

  /// Returns what went wrong, if anything.
  const char* try_burst(double target, double longest) {
    const double needed = std::max(1.0, std::ceil((target - time_) / longest - 1e-6));
    const double step = (target - time_) / needed;
    const int count = static_cast<int>(std::min(needed, burst));
    for (int taken = 0; taken < count; ++taken) fields_->advance(step);
    if (const char* fault = instability(step)) return fault;
    const DecayRates rates = fields_->decay_rates();
    if (!chosen_step_ && step * rates.radius() > 2) return "the stability limit keeps falling";
    rates_ = rates;
    counts_.stages = counts_.steps += count;
    time_ = needed <= burst ? target : time_ + count * step;
    return nullptr;
  }

  /// The limit is a bound, and somewhat longer steps can hold. One that does not makes cells swing back
  /// and forth, which may stay finite for ever, so the next step is tried to see whether they do.
  const char* instability(double step) {
    const Motion motion = fields_->look_ahead(step);
    std::array moves{motion.one_step.value(), motion.two_steps.value()};
    ranks_.all_reduce(std::span<double>(moves), MPI_MAX);
    if (!std::isfinite(moves[0])) return "compositions left their valid range";
    return step > limit() && moves[0] > 1e-9 && moves[1] < moves[0] ? "cells swing from step to step" : nullptr;
  }

  const Communicator& ranks_;
  std::optional<double> chosen_step_;
  double time_;
  DecayRates rates_;
  Counts counts_;
  std::unique_ptr<EulerFields> fields_;
};

}  // namespace

std::unique_ptr<Integrator> make_euler(const Problem& problem, SolverState state, std::unique_ptr<EulerFields> fields) {
  return std::make_unique<Euler>(problem, std::move(state), std::move(fields));
}

}  // namespace phasecast
