#pragma once

namespace phasecast {

/// Which arrays of one Field<float> hold a linearised step: the right-hand side, then the symmetric
/// curvature, then the symmetric mobility if it varies. One field means one halo exchange.
struct LinearSystem {
  int fields;
  bool variable_mobility;

  static constexpr int residual() { return 0; }
  constexpr int curvature() const { return fields; }
  constexpr int mobility() const { return curvature() + 2 * fields - 1; }
  constexpr int arrays() const { return mobility() + (variable_mobility ? 2 * fields - 1 : 0); }
};

}  // namespace phasecast
