#include "campaign/report/speed.hpp"

#include <fmt/core.h>

#include <cmath>
#include <set>

#include "campaign/report/wording.hpp"

namespace phasecast::campaign {
namespace {

constexpr std::array methods{Predictor::model, Predictor::hybrid, Predictor::solver, Predictor::coarse};

/// One method at one setting.
struct Entrant {
  const Results& results;
  const Case& test;
  Predictor predictor;
  std::optional<double> setting;

  std::optional<Spread> operator[](Metric metric) const {
    return summary(results, {"", {&test}, predictor, metric, std::nullopt, false, "", setting});
  }
  double mean(Metric metric) const { return (*this)[metric].value_or(Spread::of({NAN})).mean; }

  std::string label() const {
    if (!setting) return predictor_label(predictor);
    if (predictor == Predictor::model) return fmt::format("Forecaster, leaps of {}", *setting);
    if (predictor == Predictor::coarse) return fmt::format("Solver, cells {} times as wide", *setting);
    return fmt::format("{}, tolerance {}", predictor_label(predictor), format_bound(*setting));
  }
};

std::vector<Entrant> entrants(const Results& results, const Case& test, Predictor predictor) {
  std::set<std::optional<double>> settings;
  for (const Score& score : results.scores(test)) {
    if (score.predictor == predictor) settings.insert(score.setting);
  }
  std::vector<Entrant> all;
  all.reserve(settings.size());
  for (const std::optional<double>& setting : settings) all.push_back({results, test, predictor, setting});
  return all;
}

std::optional<Entrant> quickest_within_bound(const Results& results, const Study& study, const Case& test,
                                             Predictor predictor) {
  const std::optional<double> setting = quickest_setting(results.scores(test), study, predictor);
  return setting ? std::optional(Entrant{results, test, predictor, setting}) : std::nullopt;
}

/// The CPU time of one seed's training and of all that it needed, if that is known.
std::optional<double> investment(const Results& results, const TrainedModel& model) {
  if (model.core_hours) return 3600 * *model.core_hours;
  if (model.is_adopted) return std::nullopt;
  std::set<TaskIndex> seen;
  double seconds = 0;
  for (std::vector<TaskIndex> left{model.replicas.front().task}; !left.empty();) {
    const TaskIndex task = left.back();
    left.pop_back();
    if (!seen.insert(task).second) continue;
    seconds += results.statuses()[task].record.cpu_seconds;
    std::ranges::copy(results.campaign().tasks[task].inputs, std::back_inserter(left));
  }
  return seconds;
}

std::string describe_repayment(const std::optional<double>& invested, double saved) {
  if (!invested)
    return fmt::format("{:.0f} such forecasts repay each core-hour of data and training", std::ceil(3600 / saved));
  return fmt::format("{:.0f} such forecasts repay the {} core-seconds of data and training",
                     std::ceil(*invested / saved), format_number(*invested));
}

std::string title_of(const Case& test) { return test.model->description() + " on " + test.point->description(); }

}  // namespace

Chart speed_chart(const Results& results, const Study& study, const Case& test, Metric metric) {
  Chart chart{fmt::format("{} against wall time · {}", metric_label(metric), title_of(test)), Axis::seconds,
              fmt::format("{} at t = {}", metric_label(metric), test.times.back()), true,
              metric == study.metrics.front() ? study.bound : std::nullopt};
  std::set<double> times;
  for (const Predictor predictor : methods) {
    Series series{predictor_label(predictor), Predictor::model, chart.series.size()};
    for (const Entrant& entrant : entrants(results, test, predictor)) {
      if (const auto error = entrant[metric])
        series.points[*times.insert(entrant.mean(Metric::seconds)).first] = *error;
    }
    chart.series.push_back(std::move(series));
  }
  if (const auto error = Entrant{results, test, Predictor::persistence, {}}[metric]; error && !times.empty()) {
    chart.series.push_back({predictor_label(Predictor::persistence),
                            Predictor::persistence,
                            std::nullopt,
                            {{*times.begin(), *error}, {*times.rbegin(), *error}}});
  }
  return chart;
}

Table speed_table(const Results& results, const Study& study, const Case& test) {
  Table table{title_of(test) + ". Means over trajectories. Bold is each method's quickest setting within the bound.",
              {""}};
  const std::vector<Metric> metrics = metrics_of(StudyKind::speed);
  for (const Metric metric : metrics) table.header.push_back(metric_label(metric));
  const auto add_rows = [&](Predictor predictor) {
    const std::optional<double> quickest = quickest_setting(results.scores(test), study, predictor);
    for (const Entrant& entrant : entrants(results, test, predictor)) {
      Row& row = table.rows.emplace_back(Row{entrant.setting ? "" : "baseline", {{entrant.label()}}});
      for (const Metric metric : metrics) row.cells.push_back(spread_cell(entrant[metric]));
      for (Cell& cell : row.cells) cell.best = quickest && entrant.setting == quickest;
    }
  };
  std::ranges::for_each(methods, add_rows);
  add_rows(Predictor::persistence);
  return table;
}

std::string speed_finding(const Results& results, const Study& study, const Case& test) {
  std::string text = fmt::format("{}. {} within {}. ", title_of(test), metric_label(study.metrics.front()),
                                 format_bound(study.bound.value_or(0)));
  const std::optional<Entrant> solver = quickest_within_bound(results, study, test, Predictor::solver);
  if (!solver) return text + "No tolerance of the solver that was tried meets it, so no speed-up is given.";
  const double reference = solver->mean(Metric::seconds);
  text += fmt::format("{}: {} s.", solver->label(), format_number(reference));
  double by_solver = reference, by_model = HUGE_VAL;
  for (const Predictor predictor : {Predictor::model, Predictor::hybrid, Predictor::coarse}) {
    const std::optional<Entrant> best = quickest_within_bound(results, study, test, predictor);
    if (!best) {
      if (!entrants(results, test, predictor).empty())
        text += fmt::format(" {}: never within it.", predictor_label(predictor));
      continue;
    }
    const double seconds = best->mean(Metric::seconds);
    double& side = is_learned(predictor) ? by_model : by_solver;
    side = std::min(side, seconds);
    text += fmt::format(" {}: {} times as fast", best->label(), format_number(best->mean(Metric::speed_up)));
    if (is_learned(predictor) && seconds < reference)
      text += "; " + describe_repayment(investment(results, *test.model), reference - seconds);
    text += ".";
  }
  if (by_model < by_solver) return text;
  return text + (by_solver < reference ? " The solver on a coarser grid is the better choice here."
                                       : " The solver is the better choice here.");
}

}  // namespace phasecast::campaign
