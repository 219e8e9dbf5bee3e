#include "learn/evaluate/scores.hpp"

#include <fmt/core.h>

#include <cmath>
#include <fstream>
#include <map>

#include "core/analysis/measures.hpp"

namespace phasecast::learn {
namespace {

std::string csv_cell(const std::string& text) {
  if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

/// As The Well defines it: each field's RMS error over its true standard deviation, averaged over the fields.
double vrmse(const Frame& forecast, const Frame& truth) {
  double sum = 0;
  for (int field = 0; field < truth.fields; ++field) {
    Moments moments;
    moments.add(truth.field(field));
    const double variance = moments.deviation() * moments.deviation();
    sum += std::sqrt(mean_squared_error(forecast.field(field), truth.field(field)) / (variance + 1e-7));
  }
  return sum / truth.fields;
}

double mass_drift(const Frame& forecast, const Frame& truth) {
  double largest = 0;
  for (int field = 0; field < truth.fields; ++field) {
    largest = std::max(largest, std::abs(mean(forecast.field(field)) - mean(truth.field(field))));
  }
  return largest;
}

}  // namespace

Scores::Scores(const Shard& truth, std::size_t trajectory, double interval)
    : shard_(truth),
      spectrum_(truth.grid()),
      label_(fmt::format("{},{}", trajectory, csv_cell(truth.path().stem()))),
      interval_(interval) {}

void Scores::start(Frame previous, Frame latest, double time) {
  previous_ = std::move(previous);
  latest_ = Prediction::of(std::move(latest));
  start_time_ = time;
}

void Scores::add(std::size_t target, const Prediction& forecast) {
  time_ = shard_.times()[target];
  const Prediction truth = Prediction::of(shard_.read(target));
  Frame linear{truth.frame.size, truth.frame.fields,
               extrapolate(previous_.values, latest_.frame.values, (time_ - start_time_) / interval_)};
  add_errors("model", forecast, truth);
  add_errors("persistence", latest_, truth);
  add_errors("linear", Prediction::of(std::move(linear)), truth);
  add_measures("truth", truth.frame);
}

void Scores::add_row(std::string_view method, std::string_view metric, double value) {
  rows_ += fmt::format("{},{:.12g},{:.12g},{},{},{:.9g}\n", label_, time_, time_ - start_time_, method, metric, value);
}

void Scores::add_measures(std::string_view method, const Frame& frame) {
  add_row(method, "free_energy", free_energy(shard_.config().model, shard_.grid(), frame.values));
  add_row(method, "domain_size", spectrum_.domain_size(frame.field(0)));
}

void Scores::add_errors(std::string_view method, const Prediction& forecast, const Prediction& truth) {
  const double error = mean_squared_error(forecast.frame.values, truth.frame.values);
  const double trivial_error = mean_squared_error(latest_.frame.values, truth.frame.values);
  add_row(method, "picture_mse", mean_squared_error(forecast.picture, truth.picture));
  add_row(method, "mse", error);
  add_row(method, "vrmse", vrmse(forecast.frame, truth.frame));
  add_row(method, "mass_drift", mass_drift(forecast.frame, truth.frame));
  if (trivial_error > 0) add_row(method, "skill", 1 - error / trivial_error);
  add_measures(method, forecast.frame);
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
