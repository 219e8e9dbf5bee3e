#include "learn/forecast/course.hpp"

#include <algorithm>

#include "core/analysis/measures.hpp"
#include "core/stopwatch.hpp"

namespace phasecast::learn {
namespace {

Leaper make_leaper(const ModelFile& model, const std::filesystem::path& file, const SimulationConfig& config) {
  try {
    return {model.network, model.weights, config.model, config.grid};
  } catch (const InputError& error) {
    throw unusable_model(file, error);
  }
}

}  // namespace

LeapNetwork::LeapNetwork(const ModelFile& model, const std::filesystem::path& file, const SimulationConfig& config)
    : leaper_(make_leaper(model, file, config)), shortest_(model.validity.shortest) {}

Frame LeapNetwork::leap(const Frame& from, double duration, std::span<const double> means) {
  const Stopwatch stopwatch;
  Frame frame = leaper_.leap(from, std::max(duration, shortest_), means);
  if (earlier(duration, shortest_)) frame.values = extrapolate(from.values, frame.values, duration / shortest_ - 1);
  seconds_ += stopwatch.seconds();
  ++calls_;
  return frame;
}

Leaping::Leaping(LeapNetwork network, const Frame& start, double leap)
    : network_(std::move(network)), latest_(start), means_(mean_composition(start)), leap_(leap) {}

Frame Leaping::at(double lead) {
  for (; !earlier(lead, (leaps_ + 1) * leap_); ++leaps_) latest_ = network_.leap(latest_, leap_, means_);
  return same_time(lead, leaps_ * leap_) ? latest_ : network_.leap(latest_, lead - leaps_ * leap_, means_);
}

Json Leaping::counts() const { return {{"network_frames", network_.calls()}, {"network_seconds", network_.seconds()}}; }

double default_leap(const ModelFile& model, double duration) {
  // Past some 20 intervals a forecast is for the domains' statistics, which few leaps give as well as many.
  const double leap = earlier(20 * model.network.interval, duration) ? duration / 5 : model.network.interval;
  return std::clamp(leap, model.validity.shortest, model.validity.longest);
}

}  // namespace phasecast::learn
