#pragma once

#include "core/physics/parameters.hpp"
#include "core/physics/pointwise.hpp"

namespace phasecast {

/// M = scale c (1 - c), and 0 outside the fractions' range.
struct DegenerateMobility {
  static constexpr int fields = 1;
  static constexpr bool constant = false;

  double scale = 1;

  template <class T>
  PHASECAST_POINTWISE Matrix<T, 1> matrix(const Vector<T, 1>& c) const {
    return {{{larger(scale * c[0] * (1 - c[0]), T{0})}}};
  }

  Parameters parameters() const { return {{"mobility.degenerate", scale}}; }
};

}  // namespace phasecast
