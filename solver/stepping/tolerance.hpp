#pragma once

#include <algorithm>

namespace phasecast {

/// The error allowed in a step of fields that lie within `amplitude` of uniform. What a faint
/// disturbance loses grows with it, so the tolerance is a share of the fields' range, up to a range of 1.
inline double allowed_error(double tolerance, double amplitude) {
  constexpr double rounding = 1e-14;
  return std::max(rounding, tolerance * std::min(1.0, 2 * amplitude));
}

}  // namespace phasecast
