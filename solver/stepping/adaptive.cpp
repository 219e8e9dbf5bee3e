#include "solver/stepping/adaptive.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "solver/operator/operator.hpp"
#include "solver/stepping/counts.hpp"
#include "solver/stepping/increments.hpp"
#include "solver/stepping/tolerance.hpp"

namespace phasecast {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StepHistory, count, lengths)

namespace {

// Steps aim at `safety`^order of the tolerance, and are taken again when above `rejection` times it.
constexpr double safety = 0.8;
constexpr double rejection = 3;
constexpr int most_rejections = 40;

/// A correction is linearised, so it must be small beside the scale on which the curvature changes:
/// a cell's scarcest fraction under a logarithm, and otherwise the range of compositions.
constexpr double most_relative_correction = 0.02;

class Adaptive final : public Integrator {
 public:
  Adaptive(const Problem& problem, SolverState state, const Blocking& blocking)
      : tolerance_(problem.stepping.tolerance),
        state_(std::move(state)),
        time_(state_.controller.at("time")),
        proposal_(state_.controller.value("proposal", 0.0)),
        history_(state_.controller.value("history", StepHistory{})),
        counts_(state_.controller.value("counts", Counts{})),
        layout_(problem.partition.owned(), problem.partition.grid().dimensions, Stage::reach * blocking.stages),
        halo_(problem.ranks, problem.partition, layout_),
        operator_(make_operator(problem.ranks, problem.model, layout_, problem.partition.grid().spacing)),
        increments_(problem.ranks, layout_, problem.model.fields(), problem.model.needs_fractions(), state_),
        sweeps_(problem.model, layout_, problem.partition.grid().spacing, blocking, halo_),
        prediction_("phasecast::adaptive::prediction", layout_, problem.model.fields()),
        system_("phasecast::adaptive::system", layout_, LinearSystem::of(problem.model).arrays()) {
    if (proposal_ > 0) return;
    prediction_.load(state_.fields);
    proposal_ = std::sqrt(tolerance_) * 10 / operator_->decay_rates(prediction_).radius();
  }

  double time() const override { return time_; }

  void step(double /*target*/) override {
    for (int rejections = 0; !attempt(); ++rejections) {
      ++counts_.rejected;
      // The attempt overwrote the oldest increment. Lower orders are also the more stable.
      history_.count = std::min(history_.count, std::max(1, most_history - 1 - rejections));
      if (rejections < most_rejections && time_ + proposal_ > time_) continue;
      throw CollectiveError(
          fmt::format("diverged at t = {:.6g}: {}, even with a step of {:.3g}", time_, fault_, proposal_),
          ExitCode::diverged);
    }
  }

  void sample(double time, std::span<float> values) override {
    increments_.interpolate(history_.at(time - time_), values);
  }
  void sample(double time, std::span<double> values) override {
    increments_.interpolate(history_.at(time - time_), values);
  }

  const SolverState& state() override {
    increments_.save();
    state_.controller.update({{"time", time_}, {"proposal", proposal_}, {"history", history_}, {"counts", counts_}});
    return state_;
  }

  SolverState release() override {
    state();
    return std::move(state_);
  }

 private:
  bool reject(const char* fault, double factor) {
    fault_ = fault;
    proposal_ *= factor;
    return false;
  }

  /// Tries a step of the proposed length, and proposes the next.
  bool attempt() {
    const double step = proposal_, gamma = history_.gamma(step);
    increments_.predict(history_.at(step), gamma, prediction_, system_);
    halo_.fill(prediction_, Operator::reach);
    const DecayRates rates = operator_->linearise(prediction_, gamma, system_);
    const ChebyshevPlan plan = plan_stages(rates, gamma, history_.leftover(step));
    if (plan.stages.empty()) return reject("the free energy's curvature is too large or not finite", 0.5);
    counts_.stages += std::ssize(plan.stages);

    // The first step corrects by its whole increment, and errs by at most this share of it.
    const double error_share =
        history_.count > 0 ? history_.error_per_correction(step) : std::min(1.0, step * rates.radius());
    const double unit = allowed_error(tolerance_, increments_.amplitude()) / error_share;
    const CorrectionSize size = increments_.correct(sweeps_.solve(plan, gamma, system_), plan.gain, unit);
    const double error = std::max({size.rms, size.largest / unit * rejection / Increments::most_units,
                                   std::max(size.largest, size.largest_relative) / most_relative_correction});
    const double factor = safety * std::pow(error, -1.0 / std::max(2, history_.count + 1));
    if (!std::isfinite(error)) return reject("compositions leave their valid range", 0.5);
    if (error > rejection) return reject("the error stays above the tolerance", std::max(0.2, factor));

    // Faster growth than this unsettles the formula.
    const double most_growth = history_.count < most_history ? 2 : 1.2;
    const double room = 0.8 * most_stages / static_cast<double>(plan.stages.size());
    proposal_ = step * std::min({factor, most_growth, room});
    counts_.largest_mass_error = std::max(counts_.largest_mass_error, increments_.accept());
    history_.push(step);
    time_ += step;
    ++counts_.steps;
    return true;
  }

  double tolerance_;
  SolverState state_;
  double time_;
  double proposal_;
  StepHistory history_;
  Counts counts_;
  const char* fault_ = "";
  Layout layout_;
  Halo halo_;
  std::unique_ptr<Operator> operator_;
  Increments increments_;
  StageSweeps sweeps_;
  Field<double> prediction_;
  Field<float> system_;
};

}  // namespace

std::unique_ptr<Integrator> make_adaptive(const Problem& problem, SolverState state, const Blocking& blocking) {
  return std::make_unique<Adaptive>(problem, std::move(state), blocking);
}

}  // namespace phasecast
