#include "solver/stepping/increments.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace phasecast {

SolverState with_history(SolverState state) {
  state.history.resize(most_history * state.fields.size());
  return state;
}

Increments::Increments(const Communicator& ranks, int fields, const SolverState& start, double* solution,
                       float* history)
    : ranks_(ranks),
      fields_(fields),
      solution_{solution, std::ssize(start.fields) / fields},
      history_{history, solution_.stride},
      all_cells_(static_cast<double>(ranks.reduced(solution_.stride, MPI_SUM))),
      newest_(start.controller.value("newest", 0)),
      mass_(start.controller.value("mass", std::vector<std::uint64_t>{})),
      middle_(start.controller.value("middle", std::vector<double>(fields))),
      amplitude_(start.controller.value("amplitude", 1.0)),
      drift_(fields) {
  if (mass_.empty()) measure_start(start.fields);
}

void Increments::measure_start(const std::vector<double>& start) {
  mass_.resize(fields_);
  amplitude_ = 0;
  for (int field = 0; field < fields_; ++field) {
    const auto values = std::span(start).subspan(field * solution_.stride, solution_.stride);
    for (const double value : values) mass_[field] += fixed_point(value);
    const double least = ranks_.reduced(std::ranges::min(values), MPI_MIN),
                 most = ranks_.reduced(std::ranges::max(values), MPI_MAX);
    middle_[field] = (least + most) / 2;
    amplitude_ = std::max(amplitude_, (most - least) / 2);
  }
  ranks_.all_reduce(std::span(mass_), MPI_SUM);
}

float* Increments::increment(int age, int field) const {
  return history_[(newest_ + age) % most_history * fields_ + field];
}

Polynomial Increments::polynomial(const Extrapolation& weights, int field) const {
  // A forgotten increment may hold NaN, which even a weight of 0 would spread.
  const auto used = [&](int age) { return weights.value[age] != 0 || weights.slope[age] != 0; };
  return {solution_[field],
          tabulate<most_history>([&](int age) -> const float* { return increment(used(age) ? age : 0, field); }),
          tabulate<most_history>([&](int age) { return static_cast<float>(weights.value[age]); }),
          tabulate<most_history>([&](int age) { return static_cast<float>(weights.slope[age]); }),
          pending_ ? 1.0 : 0.0,
          pending_ ? drift_[field] : 0.0};
}

std::vector<Predictor> Increments::predictors(const Extrapolation& weights, double gamma, Cells<double> prediction,
                                              Cells<float> residual) {
  std::vector<Predictor> all(fields_);
  for (int field = 0; field < fields_; ++field) {
    all[field] = {polynomial(weights, field), increment(most_history - 1, field), prediction[field], residual[field],
                  static_cast<float>(-gamma)};
  }
  pending_ = false;
  return all;
}

Corrector Increments::corrector(Cells<float> iterate, double gain, double unit) const {
  return {solution_,
          {increment(most_history - 1, 0), history_.stride},
          iterate,
          {middle_.front(), middle_.back()},
          static_cast<float>(gain),
          static_cast<float>(std::sqrt(CorrectionSums::squares_per_unit) / unit)};
}

CorrectionSize Increments::measure(CorrectionSums sums) {
  std::array extremes{sums.largest.value(), sums.relative.value(), sums.amplitude.value()};
  ranks_.all_reduce(std::span<double>(extremes), MPI_MAX);
  ranks_.all_reduce(std::span<std::uint64_t>(sums.mass.values), MPI_SUM);
  completed_amplitude_ = extremes[2];
  for (int f = 0; f < fields_; ++f) {
    drift_[f] = static_cast<double>(static_cast<std::int64_t>(sums.mass[f] - mass_[f])) * fixed_point_unit / all_cells_;
  }
  const double squares = ranks_.reduced(sums.squares, MPI_SUM) / CorrectionSums::squares_per_unit;
  return {std::sqrt(squares / (fields_ * all_cells_)), extremes[0], extremes[1]};
}

double Increments::accept() {
  newest_ = (newest_ + most_history - 1) % most_history;
  pending_ = true;
  amplitude_ = completed_amplitude_;
  return std::max(std::abs(drift_.front()), std::abs(drift_.back()));
}

void Increments::save(Json& controller) {
  pending_ = false;
  controller.update({{"newest", newest_}, {"mass", mass_}, {"middle", middle_}, {"amplitude", amplitude_}});
}

}  // namespace phasecast
