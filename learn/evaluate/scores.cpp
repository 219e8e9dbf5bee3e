#include "learn/evaluate/scores.hpp"

#include <fmt/core.h>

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

void Scores::add(std::size_t start, std::size_t target, const Forecasts& forecasts) {
  const double time = shard_.times()[target], lead = time - shard_.times()[start];
  const auto add_rows = [&](std::string_view method, const Metrics& metrics) {
    for (const auto& [metric, value] : metrics) {
      rows_ += fmt::format("{},{:.12g},{:.12g},{},{},{:.9g}\n", label_, time, lead, method, metric, value);
    }
  };
  const Prediction truth = Prediction::of(shard_.read(target));
  const auto error = [&](const Prediction& forecast) {
    return mean_squared_error(forecast.frame.values, truth.frame.values);
  };
  const double trivial_error = error(forecasts.persistence);
  const auto add_method = [&](std::string_view method, const Prediction& forecast) {
    add_rows(method, errors(forecast, truth));
    if (trivial_error > 0) add_rows(method, {{"skill", 1 - error(forecast) / trivial_error}});
    add_rows(method, measures(forecast.frame));
  };
  add_method("model", forecasts.model);
  add_method("persistence", forecasts.persistence);
  add_method("linear", forecasts.linear);
  add_rows("truth", measures(truth.frame));
}

std::string summarise_scores(const std::filesystem::path& file) {
  std::map<std::string, Moments> by_kind;  // Under "method,metric".
  std::ifstream table(file);
  for (std::string line; std::getline(table, line);) {
    const std::size_t value = line.rfind(',') + 1, metric = line.rfind(',', value - 2);
    const std::size_t method = line.rfind(',', metric - 1) + 1;
    const float number = std::strtof(&line[value], nullptr);
    by_kind[line.substr(method, value - 1 - method)].add({&number, 1});
  }
  std::string summary = fmt::format("{}: means of {} forecasts\n{:12}", file.string(), by_kind["model,mse"].count, "");
  const std::vector<std::string> metrics{"picture_mse", "mse", "vrmse", "mass_drift"};
  for (const std::string& metric : metrics) summary += fmt::format("{:>13}", metric);
  for (const std::string method : {"model", "persistence", "linear"}) {
    summary += fmt::format("\n{:12}", method);
    for (const std::string& metric : metrics) {
      summary += fmt::format("{:13.2e}", by_kind[fmt::format("{},{}", method, metric)].mean());
    }
  }
  return summary + '\n';
}

}  // namespace phasecast::learn
