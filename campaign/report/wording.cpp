#include "campaign/report/wording.hpp"

#include <fmt/core.h>

#include <cmath>

namespace phasecast::campaign {
namespace {

/// "2.31e-04" as "2.31e-4".
std::string trim_exponent(const std::string& text) {
  const std::size_t mark = text.find('e');
  return mark == std::string::npos ? text
                                   : fmt::format("{}e{}", text.substr(0, mark), std::stoi(text.substr(mark + 1)));
}

}  // namespace

std::string format_number(double value) {
  const double size = std::abs(value);
  if (value == 0) return "0";
  if (size >= 99.95 && size < 1e6) return fmt::format("{:.0f}", value);
  return size >= 0.1 && size < 1e6 ? fmt::format("{:#.3g}", value) : trim_exponent(fmt::format("{:.2e}", value));
}

std::string format_bound(double value) {
  if (value == 0 || std::abs(value) >= 0.1) return fmt::format("{}", value);
  const double exponent = std::floor(std::log10(std::abs(value)));
  return fmt::format("{:.6g}e{}", value / std::pow(10.0, exponent), exponent);
}

Cell spread_cell(const std::optional<Spread>& spread) {
  if (!spread) return {"–"};
  const double deviation = spread->deviation;
  const std::string aside = deviation >= 10 && deviation < 1e6 ? fmt::format("{:.0f}", deviation)
                            : deviation >= 0.1                 ? fmt::format("{:.2g}", deviation)
                                                               : fmt::format("{:.1e}", deviation);
  return {format_number(spread->mean), spread->seeds > 1 ? "± " + trim_exponent(aside) : ""};
}

std::string metric_label(Metric metric) {
  static const std::vector<std::string_view> labels{
      "Picture MSE",   "Composition MSE",   "VRMSE",  "Mass drift", "Free energy",
      "Domain size",   "Domain size error", "Skill",  "Time saved", "Speed-up",
      "Training loss", "Validation loss",   "Seconds"};
  return std::string(name_of(metric, labels));
}

std::string predictor_label(Predictor predictor) {
  static const std::vector<std::string_view> labels{"Forecaster", "Persistence", "Linear extrapolation",   "Truth",
                                                    "Hybrid",     "Solver",      "Solver on coarser grids"};
  return std::string(name_of(predictor, labels));
}

std::string describe_method(const Study& study) {
  const Case& first = study.cases.front();
  const std::string start = fmt::format("From true frames up to t = {}, ", first.from);
  switch (study.kind) {
    case StudyKind::microstructures:
      return "The first trajectory of each simulation.";
    case StudyKind::learning:
      return "Loss after each epoch. The baselines are scored on the same windows.";
    case StudyKind::one_step:
      return fmt::format(
          "Each forecast is one interval ahead of true frames. The first case is scored at {} times, from t = {} to "
          "{}.",
          first.times.size(), first.times.front(), first.times.back());
    case StudyKind::rollout:
      return start + "each forecast is fed the forecasts before it.";
    case StudyKind::restart:
      return start +
             "a predictor leaps some frames; its last, projected onto valid compositions, starts the solver. "
             "The truth is the solver started from the last true frame.";
    case StudyKind::alternation:
      return start +
             "a predictor's leaps alternate with stretches of the solver. Time saved and speed-up compare "
             "measured seconds with those of the solver alone.";
    case StudyKind::speed:
      return fmt::format(
          "Each method goes from the true frame at t = {} to t = {}, on one core. Wall times leave out start-up and "
          "output. Speed-ups are against the adaptive solver on the same grid, at its quickest tolerance within the "
          "bound.",
          first.from, first.times.back());
  }
  return "";
}

}  // namespace phasecast::campaign
