#include "solver/stepping/euler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "solver/grid/halo.hpp"
#include "solver/operator/operator.hpp"
#include "solver/stepping/counts.hpp"

namespace phasecast {
namespace {

constexpr double share_of_limit = 0.7;

/// The paper's step, in the time by which its binary alloy's curvature and gradient energy are 1.
constexpr double share_of_separation_time = 0.005;

/// Steps between checks of stability, the only times that ranks agree on anything.
constexpr double burst = 64;
constexpr int most_retries = 10;

struct Motion {
  Largest one_step;
  Largest two_steps;

  void merge(const Motion& other) {
    one_step.merge(other.one_step);
    two_steps.merge(other.two_steps);
  }
};

class Euler final : public Integrator {
 public:
  Euler(const Problem& problem, SolverState state)
      : ranks_(problem.ranks),
        chosen_step_(problem.stepping.step),
        state_(std::move(state)),
        time_(state_.controller.at("time")),
        counts_(state_.controller.value("counts", Counts{})),
        layout_(problem.partition.owned(), problem.partition.grid().dimensions, Operator::reach),
        halo_(problem.ranks, problem.partition, layout_),
        operator_(make_operator(problem.ranks, problem.model, layout_, problem.partition.grid().spacing)),
        now_("phasecast::euler::now", layout_, problem.model.fields()),
        before_("phasecast::euler::before", layout_, problem.model.fields()),
        ahead_("phasecast::euler::ahead", layout_, problem.model.fields()) {
    now_.load(state_.fields);
    rates_ = operator_->decay_rates(now_);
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
    now_.store(state_.fields);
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
      now_.load(state_.fields);
      longest /= 4;
      ++counts_.rejected;
    }
  }

  void sample(double /*time*/, std::span<float> values) override { std::ranges::copy(state().fields, values.begin()); }
  void sample(double /*time*/, std::span<double> values) override { now_.store(values); }

  const SolverState& state() override {
    now_.store(state_.fields);
    state_.controller = {{"time", time_}, {"counts", counts_}};
    return state_;
  }

  SolverState release() override {
    state();
    return std::move(state_);
  }

 private:
  void advance(double step, const Field<double>& out) {
    halo_.fill(now_, Operator::reach);
    operator_->add_rate(now_, step, now_, out);
  }

  double limit() const { return 2 / rates_.radius(); }

  /// Returns what went wrong, if anything.
  const char* try_burst(double target, double longest) {
    const double needed = std::max(1.0, std::ceil((target - time_) / longest - 1e-6));
    const double step = (target - time_) / needed;
    const int count = static_cast<int>(std::min(needed, burst));
    for (int taken = 0; taken < count; ++taken) {
      advance(step, before_);
      std::swap(now_, before_);
    }
    if (const char* fault = instability(step)) return fault;
    const DecayRates rates = operator_->decay_rates(now_);
    if (!chosen_step_ && step * rates.radius() > 2) return "the stability limit keeps falling";
    rates_ = rates;
    counts_.stages = counts_.steps += count;
    time_ = needed <= burst ? target : time_ + count * step;
    return nullptr;
  }

  /// The limit is a bound, and somewhat longer steps can hold. One that does not makes cells swing back
  /// and forth, which may stay finite for ever, so the next step is tried to see whether they do.
  const char* instability(double step) {
    advance(step, ahead_);
    const Motion motion =
        reduce_rows<Motion>("phasecast::euler::motion", layout_.box(),
                            [layout = layout_, fields = now_.arrays(), before = before_.cells(), now = now_.cells(),
                             ahead = ahead_.cells()](Index slice, Index row, Motion& most) {
                              const Index first = layout.offset(slice, row);
                              for (int f = 0; f < fields; ++f) {
                                each_column({first, first + layout.size[columns]}, [&](Index cell) {
                                  most.one_step.note(static_cast<float>(ahead[f][cell] - now[f][cell]));
                                  most.two_steps.note(static_cast<float>(ahead[f][cell] - before[f][cell]));
                                });
                              }
                            });
    std::array moves{motion.one_step.value(), motion.two_steps.value()};
    ranks_.all_reduce(std::span<double>(moves), MPI_MAX);
    if (!std::isfinite(moves[0])) return "compositions left their valid range";
    return step > limit() && moves[0] > 1e-9 && moves[1] < moves[0] ? "cells swing from step to step" : nullptr;
  }

  const Communicator& ranks_;
  std::optional<double> chosen_step_;
  SolverState state_;
  double time_;
  DecayRates rates_;
  Counts counts_;
  Layout layout_;
  Halo halo_;
  std::unique_ptr<Operator> operator_;
  Field<double> now_;
  Field<double> before_;
  Field<double> ahead_;
};

}  // namespace

std::unique_ptr<Integrator> make_euler(const Problem& problem, SolverState state) {
  return std::make_unique<Euler>(problem, std::move(state));
}

}  // namespace phasecast
