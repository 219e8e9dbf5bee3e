#pragma once

#include <optional>

#include "core/config/simulation.hpp"

namespace phasecast {

/// What linear theory says of a uniform alloy with noise, on its own grid.
struct Stability {
  double wavelength = 0;   ///< Of the fastest mode in a boundless box; infinite outside the spinodal.
  double growth_rate = 0;  ///< Of the fastest mode that fits the box; 0 if none grows.

  /// When the noise has grown to an RMS of a tenth of the compositions' range; infinite if it never does.
  double separation_time = 0;
};

/// Nothing for a start from a file or a formula.
std::optional<Stability> linear_stability(const SimulationConfig& config);

}  // namespace phasecast
