#include "core/import/doubts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/analysis/measures.hpp"

namespace phasecast::importing {
namespace {

constexpr double most_drift = 1e-3;  // Of a mean composition.
constexpr double most_rise = 0.05;   // Of the free energy, as a share of its whole range.

bool rises(const std::vector<double>& energies) {
  const auto [least, greatest] = std::ranges::minmax(energies);
  const double allowed = std::max(most_rise * (greatest - least), 1e-5 * std::abs(greatest));  // Frames are float32.
  double lowest = energies.front();
  return std::ranges::any_of(energies, [&](double energy) {
    lowest = std::min(lowest, energy);
    return energy - lowest > allowed;
  });
}

}  // namespace

void Doubts::see(const Frame& frame, bool first_of_trajectory) {
  const std::vector<double> means = mean_composition(frame);
  if (first_of_trajectory) first_means_ = means;
  for (std::size_t i = 0; i < means.size(); ++i) drift_ = std::max(drift_, std::abs(means[i] - first_means_[i]));
}

void Doubts::see(const Shard& shard, const std::string& source) {
  if (rising_.empty() && rises(shard.free_energy())) rising_ = source;
  if (uneven_.empty() && shard.config().schedule.save_every == 0) uneven_ = source;
}

void Doubts::warn() const {
  const auto say = [](const std::string& text) { fmt::print(stderr, "phasecast: warning: {}\n", text); };
  if (drift_ > most_drift) {
    say(
        fmt::format("a mean composition moves by {:.2g} within a trajectory, where the Cahn-Hilliard equation keeps "
                    "it. Is --axes right?",
                    drift_));
  }
  if (!rising_.empty()) {
    say(
        fmt::format("the free energy of {} rises, where the Cahn-Hilliard equation lowers it. Check the shape, the "
                    "frames' order, grid.boundary and the model",
                    rising_));
  }
  if (!uneven_.empty()) {
    say(
        fmt::format("the times of {} are uneven. A leap network trains on them, but scores need frames exactly one "
                    "interval apart. If they are nearly even, give --interval",
                    uneven_));
  }
}

}  // namespace phasecast::importing
