#pragma once

#include <algorithm>

namespace phasecast {

/// The error allowed in a step of a field that lies within `amplitude` of uniform. What a faint
/// disturbance loses grows with it, so below the paper's noise the tolerance shrinks in proportion.
inline double allowed_error(double tolerance, double amplitude) {
  constexpr double full_amplitude = 0.01;
  constexpr double rounding = 1e-14;
  return std::max(rounding, tolerance * std::min(1.0, amplitude / full_amplitude));
}

}  // namespace phasecast
