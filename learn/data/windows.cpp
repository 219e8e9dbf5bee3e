#include "learn/data/windows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/config/schedule.hpp"
#include "core/physics/stability.hpp"

namespace phasecast::learn {
namespace {

/// The first stored time that is not before `time`, rounding aside.
std::size_t first_from(std::span<const double> times, double time) {
  const auto is_before = [&](double stored) { return earlier(stored, time); };
  return std::ranges::partition_point(times, is_before) - times.begin();
}

/// Nothing if a frame is missing.
Window recurrent_window(std::span<const double> times, std::size_t start, const NetworkSettings& network) {
  Window window{start};
  for (int step = 1; step <= network.input_frames; ++step) {
    const double wanted = times[start] + step * network.interval;
    const std::size_t frame = first_from(times, wanted);
    if (frame == times.size() || frame <= window.back() || !same_time(times[frame], wanted)) return {};
    window.push_back(frame);
  }
  return window;
}

Window leap_window(std::span<const double> times, std::size_t start, const NetworkSettings& network) {
  const auto [first, end] = leap_targets(times, start, network);
  return first < end ? Window{start, times.size() - 1} : Window{};
}

}  // namespace

std::pair<std::size_t, std::size_t> leap_targets(std::span<const double> times, std::size_t start,
                                                 const NetworkSettings& network) {
  const auto is_within = [&](double stored) { return !earlier(times[start] + network.longest, stored); };
  return {std::max(start + 1, first_from(times, times[start] + network.shortest)),
          std::ranges::partition_point(times, is_within) - times.begin()};
}

TrainingSettings for_alloy(TrainingSettings training, const SimulationConfig& config) {
  if (!training.from_separation) return training;
  if (const std::optional<Stability> stability = linear_stability(config)) training.from = stability->separation_time;
  return training;
}

std::vector<Window> find_windows(std::span<const double> times, const NetworkSettings& network,
                                 const TrainingSettings& training) {
  if (training.to) times = times.first(first_from(times, *training.to));
  const std::size_t first = training.from ? first_from(times, *training.from) : 0;
  const bool leaps = network.kind == Kind::leap, all_start = leaps && !training.every;
  const double every = training.every.value_or(network.interval);
  std::vector<Window> windows;
  for (std::size_t start = first; start < times.size(); ++start) {
    const double nearest = times[first] + every * std::round((times[start] - times[first]) / every);
    if (!all_start && !same_time(times[start], nearest)) continue;
    Window window = (leaps ? leap_window : recurrent_window)(times, start, network);
    if (!window.empty()) windows.push_back(std::move(window));
  }
  return windows;
}

std::string window_needs(const NetworkSettings& network) {
  return network.kind == Kind::leap
             ? fmt::format("2 frames lie {} to {} apart (network.shortest and longest)", network.shortest,
                           network.longest)
             : fmt::format("{} frames lie {} apart (network.interval)", network.input_frames + 1, network.interval);
}

}  // namespace phasecast::learn
