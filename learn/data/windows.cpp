#include "learn/data/windows.hpp"

#include <algorithm>
#include <cmath>

#include "core/config/schedule.hpp"

namespace phasecast::learn {
namespace {

/// The first stored time that is not before `time`, rounding aside.
std::size_t first_from(std::span<const double> times, double time) {
  const auto is_before = [&](double stored) { return earlier(stored, time); };
  return std::ranges::partition_point(times, is_before) - times.begin();
}

}  // namespace

std::vector<Window> find_windows(std::span<const double> times, const NetworkSettings& network,
                                 const TrainingSettings& training) {
  if (training.to) times = times.first(first_from(times, *training.to));
  const std::size_t first = training.from ? first_from(times, *training.from) : 0;
  const double every = training.every.value_or(network.interval);
  std::vector<Window> windows;
  for (std::size_t start = first; start < times.size(); ++start) {
    if (!same_time(times[start], times[first] + every * std::round((times[start] - times[first]) / every))) continue;
    Window window{start};
    for (int step = 1; step <= network.input_frames; ++step) {
      const double wanted = times[start] + step * network.interval;
      const std::size_t frame = first_from(times, wanted);
      if (frame < times.size() && frame > window.back() && same_time(times[frame], wanted)) window.push_back(frame);
    }
    if (std::ssize(window) > network.input_frames) windows.push_back(std::move(window));
  }
  return windows;
}

}  // namespace phasecast::learn
