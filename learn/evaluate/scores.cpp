#include "learn/evaluate/scores.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <map>

#include "core/analysis/measures.hpp"
#include "learn/data/encoding.hpp"

namespace phasecast::learn {
namespace {

std::string csv_cell(const std::string& text) {
  if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

}  // namespace

Scores::Scores(const Shard& truth, std::size_t trajectory)
    : shard_(truth), spectrum_(truth.grid()), label_(fmt::format("{},{}", trajectory, csv_cell(truth.path().stem()))) {}

Metrics Scores::measures(const Frame& frame) {
  return {{"free_energy", free_energy(shard_.config().model, shard_.grid(), frame.values)},
          {"domain_size", spectrum_.domain_size(frame.field(0))}};
}

void Scores::add_rows(std::size_t start, std::size_t target, std::string_view method, const Metrics& metrics) {
  const double time = shard_.times()[target], lead = time - shard_.times()[start];
  for (const auto& [metric, value] : metrics) {
    rows_ += fmt::format("{},{:.12g},{:.12g},{},{},{:.9g}\n", label_, time, lead, method, metric, value);
  }
}

void Scores::add_timed(std::size_t start, std::size_t target, std::string_view method,
                       const std::optional<Frame>& forecast, std::optional<double> seconds) {
  const Frame truth = shard_.read(target);
  const auto size = [&](const Frame& frame) { return spectrum_.domain_size(frame.field(0)); };
  add_rows(start, target, method,
           {{"mse", forecast ? mean_squared_error(forecast->values, truth.values) : NAN},
            {"domain_size_error", forecast ? std::abs(size(*forecast) / size(truth) - 1) : NAN}});
  if (seconds) add_rows(start, target, method, {{"seconds", *seconds}});
}

void Scores::add(std::size_t start, std::size_t target, const Forecasts& forecasts) {
  const Prediction truth = Prediction::of(shard_.read(target));
  const auto error = [&](const Prediction& forecast) {
    return mean_squared_error(forecast.frame.values, truth.frame.values);
  };
  const double trivial_error = error(forecasts.persistence);
  const auto add_method = [&](std::string_view method, const Prediction& forecast) {
    add_rows(start, target, method, errors(forecast, truth));
    if (trivial_error > 0) add_rows(start, target, method, {{"skill", 1 - error(forecast) / trivial_error}});
    add_rows(start, target, method, measures(forecast.frame));
  };
  add_method("model", forecasts.model);
  add_method("persistence", forecasts.persistence);
  add_method("linear", forecasts.linear);
  add_rows(start, target, "truth", measures(truth.frame));
}

std::string summarise_scores(const std::filesystem::path& file, const std::vector<std::string>& metrics) {
  std::map<std::string, std::map<std::string, Moments>> by_method;
  std::vector<std::string> methods;  // In the table's order.
  std::ifstream table(file);
  for (std::string line; std::getline(table, line);) {
    const std::size_t value = line.rfind(',') + 1, metric = line.rfind(',', value - 2) + 1;
    const std::size_t method = line.rfind(',', metric - 2) + 1;
    const std::string name = line.substr(method, metric - 1 - method),
                      measure = line.substr(metric, value - 1 - metric);
    if (std::ranges::count(metrics, measure) == 0) continue;
    if (!by_method.contains(name)) methods.push_back(name);
    const float number = std::strtof(&line[value], nullptr);
    by_method[name][measure].add({&number, 1});
  }
  std::string summary =
      fmt::format("{}: means of {} forecasts\n{:14}", file.string(), by_method["persistence"]["mse"].count, "");
  for (const std::string& metric : metrics) summary += fmt::format("  {:>11}", metric);
  for (const std::string& method : methods) {
    summary += fmt::format("\n{:14}", method);
    for (const std::string& metric : metrics) {
      summary += fmt::format("  {:{}.2e}", by_method[method][metric].mean(), std::max<std::size_t>(11, metric.size()));
    }
  }
  return summary + '\n';
}

}  // namespace phasecast::learn
