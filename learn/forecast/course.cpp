#include "learn/forecast/course.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/analysis/measures.hpp"
#include "core/stopwatch.hpp"

namespace phasecast::learn {
namespace {

constexpr double most_rise = 0.05;  // As a share of the energy that separation has released.

double uniform_energy(const SimulationConfig& config, std::span<const double> means) {
  Grid cell = config.grid;
  cell.size = {1, 1, 1};
  return free_energy(config.model, cell, std::vector<float>(means.begin(), means.end())) *
         static_cast<double>(config.grid.cells());
}

Leaper make_leaper(const ModelFile& model, const std::filesystem::path& file, const SimulationConfig& config) {
  try {
    return {model.network, model.weights, config.model, config.grid};
  } catch (const InputError& error) {
    throw unusable_model(file, error);
  }
}

}  // namespace

TimedLeaper::TimedLeaper(const ModelFile& model, const std::filesystem::path& file, const SimulationConfig& config)
    : leaper_(make_leaper(model, file, config)), shortest_(model.validity.shortest) {}

Frame TimedLeaper::leap(const Frame& from, double duration, std::span<const double> means) {
  const Stopwatch stopwatch;
  Frame frame = leaper_.leap(from, std::max(duration, shortest_), means);
  if (earlier(duration, shortest_)) frame.values = extrapolate(from.values, frame.values, duration / shortest_ - 1);
  seconds_ += stopwatch.seconds();
  ++calls_;
  return frame;
}

Leaping::Leaping(TimedLeaper network, const SimulationConfig& config, const Frame& start, double leap)
    : network_(std::move(network)),
      physics_(config.model),
      grid_(config.grid),
      latest_(start),
      means_(mean_composition(start)),
      leap_(leap),
      uniform_energy_(uniform_energy(config, means_)),
      lowest_energy_(free_energy(physics_, grid_, start.values)) {}

double Leaping::checked_energy(const Frame& frame, double lead) const {
  const double energy = free_energy(physics_, grid_, frame.values);
  if (energy - lowest_energy_ <= most_rise * std::abs(uniform_energy_ - lowest_energy_)) return energy;
  throw Error(fmt::format("the forecast has gone wrong at +{:g}: its free energy, which can only fall, rose from "
                          "{:.4g} to {:.4g}. Give a --leap below {:g}, or add --hybrid",
                          lead, lowest_energy_, energy, leap_),
              ExitCode::diverged);
}

Frame Leaping::at(double lead) {
  for (; !earlier(lead, (leaps_ + 1) * leap_); ++leaps_) {
    latest_ = network_.leap(latest_, leap_, means_);
    lowest_energy_ = std::min(lowest_energy_, checked_energy(latest_, (leaps_ + 1) * leap_));
  }
  if (same_time(lead, leaps_ * leap_)) return latest_;
  Frame frame = network_.leap(latest_, lead - leaps_ * leap_, means_);
  checked_energy(frame, lead);
  return frame;
}

Json Leaping::counts() const { return {{"network_frames", network_.calls()}, {"network_seconds", network_.seconds()}}; }

}  // namespace phasecast::learn
