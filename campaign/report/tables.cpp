#include "campaign/report/tables.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "campaign/report/curves.hpp"
#include "campaign/report/wording.hpp"

namespace phasecast::campaign {
namespace {

constexpr std::size_t most_rows = 300;

/// A panel's rows: for each model, baseline and truth, its mean in each metric.
std::vector<Row> mean_rows(const Results& results, const Panel& panel, const std::vector<Metric>& metrics) {
  std::vector<Series> subjects = series_of(results, panel, Metric::mse);
  for (Series& series : series_of(results, panel, Metric::free_energy)) {
    if (series.predictor == Predictor::truth) subjects.push_back(std::move(series));
  }
  std::vector<Row> rows;
  rows.reserve(subjects.size());
  for (const Series& subject : subjects)
    rows.push_back({subject.predictor == Predictor::model ? "" : "baseline", {{subject.label}}});
  for (const Metric metric : metrics) {
    std::vector<double> means;
    for (std::size_t i = 0; i < subjects.size(); ++i) {
      // A shared baseline is that of any line with results.
      const Line& line = panel.lines[subjects[i].colour.value_or(subjects.front().colour.value_or(0))];
      const std::optional<Spread> value =
          summary(results, {"", line.cases, subjects[i].predictor, metric, std::nullopt});
      rows[i].cells.push_back(spread_cell(value));
      means.push_back(value && !std::isnan(value->mean) ? value->mean : INFINITY);
    }
    if (is_error(metric) && !rows.empty())
      rows[std::ranges::min_element(means) - means.begin()].cells.back().best = true;
  }
  return rows;
}

Table mean_table(const Results& results, const Study& study, const std::vector<Panel>& panels) {
  const std::vector<Metric> metrics = metrics_of(study.kind);
  Table table{"Means over times and trajectories, ± the standard deviation over seeds. The least error is bold.", {""}};
  for (const Metric metric : metrics) table.header.push_back(metric_label(metric));
  for (const Panel& panel : panels) {
    if (table.rows.size() > most_rows) {
      table.rows.push_back({"group", {{"The rest is in results.csv."}}});
      break;
    }
    table.rows.push_back({"group", {{panel.title}}});
    std::ranges::move(mean_rows(results, panel, metrics), std::back_inserter(table.rows));
  }
  return table;
}

Table leap_table(const Results& results, const Study& study, const Panel& panel) {
  const Metric metric = study.metrics.front();
  const bool alternation = study.kind == StudyKind::alternation;
  Table table{fmt::format("{}{} · {}", metric_label(metric), alternation && is_error(metric) ? " at its peak" : "",
                          panel.title),
              {"Frames leaped"}};
  for (const Case* test : panel.lines.front().cases) table.rows.push_back({"", {{std::to_string(test->leap)}}});
  const auto add_columns = [&](const std::vector<Series>& columns, const std::string& suffix) {
    for (const Series& series : columns) {
      table.header.push_back(series.label + suffix);
      for (std::size_t i = 0; i < table.rows.size(); ++i) {
        const auto point = series.points.find(static_cast<double>(panel.lines.front().cases[i]->leap));
        table.rows[i].cells.push_back(
            spread_cell(point == series.points.end() ? std::nullopt : std::optional(point->second)));
      }
    }
  };
  for (const std::optional<double> time : compared_times(study)) {
    add_columns(series_of(results, panel, metric, time), time ? fmt::format(", t = {}", *time) : "");
  }
  if (alternation) {
    add_columns(series_of(results, panel, Metric::time_saved), ": time saved");
    add_columns(series_of(results, panel, Metric::speed_up), ": speed-up");
  }
  return table;
}

std::string describe_measure(const Quantity& quantity) {
  const std::string when = quantity.time ? fmt::format("at {}", *quantity.time) : quantity.peak ? "peak" : "mean";
  return fmt::format("{}, {}", metric_label(quantity.metric), when);
}

std::string describe_statement(const Claim& claim) {
  std::vector<std::string> parts;
  if (claim.quantities.size() == 1 && !claim.below) return "> " + format_bound(claim.above.value_or(0));
  if (claim.quantities.size() == 1 && !claim.above) return "< " + format_bound(claim.below.value_or(0));
  if (claim.above) parts.push_back(format_bound(*claim.above));
  for (const Quantity& quantity : claim.quantities) parts.push_back(quantity.label.empty() ? "value" : quantity.label);
  if (claim.below) parts.push_back(format_bound(*claim.below));
  return fmt::to_string(fmt::join(parts, " < "));
}

std::string remark_on_baselines(const Results& results, const Claim& claim) {
  if (claim.quantities.size() > 1 || !claim.below) return "";
  const bool persistence = judge(results, about(Predictor::persistence, claim)) == Verdict::holds;
  const bool linear = judge(results, about(Predictor::linear, claim)) == Verdict::holds;
  if (!persistence && !linear) return "";
  return persistence && linear ? "Both baselines meet it"
         : persistence         ? "Persistence meets it"
                               : "Extrapolation meets it";
}

}  // namespace

std::vector<Table> study_tables(const Results& results, const Study& study, const std::vector<Panel>& panels) {
  if (study.kind == StudyKind::microstructures || study.kind == StudyKind::learning) return {};
  if (!has_leaps(study)) return {mean_table(results, study, panels)};
  std::vector<Table> tables;
  std::size_t rows = 0;
  for (const Panel& panel : panels) {
    if (rows > most_rows) break;
    rows += tables.emplace_back(leap_table(results, study, panel)).rows.size();
  }
  return tables;
}

ClaimRow claim_row(const Results& results, const Claim& claim) {
  const Quantity& first = claim.quantities.front();
  const bool alike = std::ranges::all_of(claim.quantities, [&](const Quantity& quantity) {
    return describe_measure(quantity) == describe_measure(first);
  });
  ClaimRow row{claim.says, claim.source, first.study, alike ? describe_measure(first) : metric_label(first.metric),
               describe_statement(claim)};
  for (const Quantity& quantity : claim.quantities) {
    const bool baseline = quantity.predictor == Predictor::persistence || quantity.predictor == Predictor::linear;
    if (baseline && &quantity != &first && quantity.cases == first.cases && alike) continue;  // It has its column.
    row.lines.push_back({quantity.label, spread_cell(summary(results, quantity)),
                         spread_cell(summary(results, about(Predictor::persistence, quantity))).text,
                         spread_cell(summary(results, about(Predictor::linear, quantity))).text});
  }
  row.verdict = name_of(judge(results, claim), verdict_names);
  row.remark = remark_on_baselines(results, claim);
  const bool one_seed = std::ranges::any_of(claim.quantities, [](const Quantity& quantity) {
    return is_learned(quantity.predictor) && quantity.cases.front()->model != nullptr &&
           quantity.cases.front()->model->replicas.size() == 1;
  });
  if (one_seed) row.remark += row.remark.empty() ? "One seed" : "; one seed";
  return row;
}

}  // namespace phasecast::campaign
