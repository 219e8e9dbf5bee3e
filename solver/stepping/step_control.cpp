#include "solver/stepping/step_control.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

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

}  // namespace

StepControl::StepControl(double tolerance, const Json& saved)
    : tolerance_(tolerance),
      time_(saved.at("time")),
      proposal_(saved.value("proposal", 0.0)),
      history_(saved.value("history", StepHistory{})),
      counts_(saved.value("counts", Counts{})),
      rejections_(saved.value("rejections", 0)) {}

void StepControl::start(const DecayRates& rates) { proposal_ = std::sqrt(tolerance_) * 10 / rates.radius(); }

std::optional<StepControl::Correction> StepControl::plan(const DecayRates& rates, const Increments& increments) {
  const double step = proposal_;
  ChebyshevPlan plan = plan_stages(rates, gamma(), history_.leftover(step));
  if (plan.stages.empty()) {
    reject("the free energy's curvature is too large or not finite", 0.5);
    return std::nullopt;
  }
  counts_.stages += std::ssize(plan.stages);
  // The first step corrects by its whole increment, and errs by at most this share of it.
  const double error_share =
      history_.count > 0 ? history_.error_per_correction(step) : std::min(1.0, step * rates.radius());
  return Correction{std::move(plan), allowed_error(tolerance_, increments.amplitude()) / error_share};
}

void StepControl::judge(const Correction& correction, const CorrectionSize& size, Increments& increments) {
  const double error = std::max({size.rms, size.largest / correction.unit * rejection / CorrectionSums::most_units,
                                 std::max(size.largest, size.largest_relative) / most_relative_correction});
  const double factor = safety * std::pow(error, -1.0 / std::max(2, history_.count + 1));
  if (!std::isfinite(error)) return reject("compositions leave their valid range", 0.5);
  if (error > rejection) return reject("the error stays above the tolerance", std::max(0.2, factor));

  // Faster growth than this unsettles the formula.
  const double most_growth = history_.count < most_history ? 2 : 1.2;
  const double room = 0.8 * most_stages / static_cast<double>(correction.plan.stages.size());
  const double step = std::exchange(proposal_, proposal_ * std::min({factor, most_growth, room}));
  counts_.largest_mass_error = std::max(counts_.largest_mass_error, increments.accept());
  history_.push(step);
  time_ += step;
  ++counts_.steps;
  rejections_ = 0;
}

void StepControl::reject(const char* fault, double factor) {
  fault_ = fault;
  proposal_ *= factor;
  ++counts_.rejected;
  // The attempt overwrote the oldest increment. Lower orders are also the more stable.
  history_.count = std::min(history_.count, std::max(1, most_history - ++rejections_));
}

bool StepControl::accepted() const {
  if (rejections_ == 0) return true;
  if (rejections_ <= most_rejections && time_ + proposal_ > time_) return false;
  throw CollectiveError(fmt::format("diverged at t = {:.6g}: {}, even with a step of {:.3g}", time_, fault_, proposal_),
                        ExitCode::diverged);
}

void StepControl::save(Json& controller) const {
  controller.update({{"time", time_}, {"proposal", proposal_}, {"history", history_}, {"counts", counts_}});
  controller.erase("rejections");
  if (rejections_ > 0) controller["rejections"] = rejections_;
}

}  // namespace phasecast
