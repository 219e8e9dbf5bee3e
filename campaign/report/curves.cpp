#include "campaign/report/curves.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <set>

#include "campaign/report/wording.hpp"

namespace phasecast::campaign {
namespace {

constexpr std::size_t most_mapped_models = 4;

std::map<double, Spread> points_of(const Results& results, const Line& line, Quantity quantity) {
  std::map<double, Spread> points;
  for (const Case* test : line.cases) {
    quantity.cases = {test};
    if (test->leap == 0) return curve(results, quantity);
    if (const auto value = summary(results, quantity)) points[static_cast<double>(test->leap)] = *value;
  }
  return points;
}

/// Whether `part` lies along `whole`, but for the order of summation.
bool lies_along(const Series& part, const Series& whole) {
  return std::ranges::all_of(part.points, [&](const auto& point) {
    const auto other = whole.points.find(point.first);
    if (other == whole.points.end()) return false;
    const double mine = point.second.mean, theirs = other->second.mean;
    return std::abs(mine - theirs) <= 1e-4 * std::abs(theirs) || (std::isnan(mine) && std::isnan(theirs));
  });
}

void merge_if_shared(std::vector<Series>& baselines) {
  if (baselines.empty()) return;
  Series longest = std::ranges::max(baselines, {}, [](const Series& series) { return series.points.size(); });
  if (!std::ranges::all_of(baselines, [&](const Series& series) { return lies_along(series, longest); })) return;
  baselines = {{predictor_label(longest.predictor), longest.predictor, std::nullopt, std::move(longest.points)}};
}

TriangleMap map_of(const Results& results, const std::string& caption, Quantity quantity) {
  std::map<std::pair<double, double>, std::pair<Marker, std::vector<const Case*>>> places;
  for (const Case* test : quantity.cases) {
    const std::optional<Marker> marker = marker_of(*test->point);
    if (!marker) continue;
    auto& [first, cases] = places.try_emplace({marker->a, marker->b}, *marker, 0).first->second;
    first.held_out &= marker->held_out;
    cases.push_back(test);
  }
  TriangleMap map{caption, metric_label(quantity.metric)};
  for (auto& [place, marked] : places) {
    quantity.cases = marked.second;
    marked.first.value = summary(results, quantity).value_or(Spread{}).mean;
    if (marked.first.value > 0 && std::isfinite(marked.first.value)) map.markers.push_back(marked.first);
  }
  return map;
}

void share_colour_scale(std::vector<TriangleMap>& maps) {
  std::set<double> values;
  for (const TriangleMap& map : maps) {
    for (const Marker& marker : map.markers) values.insert(marker.value);
  }
  for (TriangleMap& map : maps) {
    map.lowest = std::pow(10.0, std::floor(std::log10(*values.begin())));
    map.highest = std::pow(10.0, std::floor(std::log10(*values.rbegin())) + 1);
  }
}

}  // namespace

std::vector<Series> series_of(const Results& results, const Panel& panel, Metric metric, std::optional<double> time) {
  std::vector<Series> all;
  for (const Predictor predictor : {Predictor::model, Predictor::persistence, Predictor::linear, Predictor::truth}) {
    const bool own = predictor == Predictor::model || panel.lines.front().first().model == nullptr;
    std::vector<Series> group;
    for (std::size_t i = 0; i < panel.lines.size(); ++i) {
      const Line& line = panel.lines[i];
      Series series{own ? line.label : predictor_label(predictor) + ", " + line.label,
                    own ? Predictor::model : predictor, i,
                    points_of(results, line, {"", {}, predictor, metric, time, is_error(metric)})};
      if (!series.points.empty()) group.push_back(std::move(series));
    }
    if (!own) merge_if_shared(group);
    std::ranges::move(group, std::back_inserter(all));
  }
  return all;
}

std::vector<std::optional<double>> compared_times(const Study& study) {
  if (study.kind != StudyKind::restart) return {std::nullopt};
  return {study.cases.front().times.begin(), study.cases.front().times.end()};
}

std::vector<Chart> charts_of(const Results& results, const Study& study, const Panel& panel) {
  const Axis x = has_leaps(study) ? Axis::leap : study.kind == StudyKind::learning ? Axis::epoch : Axis::time;
  std::vector<Chart> charts;
  for (const Metric metric : study.metrics) {
    for (const std::optional<double> time : compared_times(study)) {
      const bool peak = has_leaps(study) && !time && is_error(metric);
      const std::string label = metric_label(metric) + (time   ? fmt::format(" at t = {}", *time)
                                                        : peak ? " at its peak"
                                                               : "");
      charts.push_back({panel.title.empty() ? label : label + " · " + panel.title, x, label, is_error(metric),
                        metric == study.metrics.front() ? study.bound : std::nullopt,
                        series_of(results, panel, metric, time)});
    }
  }
  return charts;
}

std::string describe_reach(const Chart& chart) {
  const double bound = chart.bound.value_or(INFINITY);
  std::vector<std::string> reaches;
  for (const Series& series : chart.series) {
    if (series.predictor == Predictor::truth) continue;
    const auto beyond =
        std::ranges::find_if(series.points, [&](const auto& point) { return !(point.second.mean <= bound); });
    std::string reach = "not even at first";
    if (beyond != series.points.begin()) {
      const double last = std::prev(beyond)->first;
      reach = chart.x == Axis::time ? fmt::format("up to t = {}", last) : fmt::format("up to a leap of {}", last);
      if (beyond == series.points.end()) reach += ", the last tried";
    }
    reaches.push_back(fmt::format("{}: {}", series.label, reach));
  }
  return fmt::format("{}, within {}. {}.", chart.caption, format_bound(bound), fmt::join(reaches, "; "));
}

std::vector<TriangleMap> error_maps(const Results& results, const Study& study) {
  const Metric metric = study.metrics.front();
  if (study.kind == StudyKind::learning || has_leaps(study) || !is_error(metric)) return {};
  std::vector<const Tag*> models;
  std::vector<Quantity> quantities;
  for (const Case& test : study.cases) {
    if (test.protocol != study.cases.front().protocol) break;
    if (models.empty() || models.back() != test.model) {
      models.push_back(test.model);
      quantities.push_back({"", {}, Predictor::model, metric, std::nullopt});
    }
    quantities.back().cases.push_back(&test);
  }
  const std::vector<std::string> labels = distinguish(models);
  const auto caption = [&](const std::string& label) { return metric_label(metric) + " by composition · " + label; };
  std::vector<TriangleMap> maps;
  for (std::size_t i = 0; i < std::min(models.size(), most_mapped_models); ++i) {
    maps.push_back(map_of(results, caption(labels[i]), quantities[i]));
  }
  for (const Predictor baseline : {Predictor::persistence, Predictor::linear}) {
    maps.push_back(map_of(results, caption(predictor_label(baseline)), about(baseline, quantities.front())));
  }
  std::erase_if(maps, [](const TriangleMap& map) { return map.markers.size() < 3; });
  share_colour_scale(maps);
  return maps;
}

std::optional<Marker> marker_of(const Point& point) {
  const std::vector<double>& composition = point.config.initial.composition;
  return composition.size() == 2 ? std::optional(Marker{composition[0], composition[1], point.held_out}) : std::nullopt;
}

}  // namespace phasecast::campaign
