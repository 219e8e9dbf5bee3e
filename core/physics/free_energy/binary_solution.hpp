#pragma once

#include "core/config/setting.hpp"
#include "core/physics/parameters.hpp"
#include "core/physics/pointwise.hpp"

namespace phasecast {

/// f = c ln c + (1 - c) ln(1 - c) + chi c (1 - c) + (kappa / 2) |grad c|^2
struct BinarySolution {
  static constexpr int fields = 1;
  static constexpr const char* name = "regular_solution";
  static constexpr bool needs_fractions = true;

  double chi = 3;
  double kappa = 4;

  PHASECAST_POINTWISE double density(const Vector<double, 1>& c) const {
    return x_ln_x(c[0]) + x_ln_x(1 - c[0]) + chi * c[0] * (1 - c[0]);
  }

  template <class T>
  PHASECAST_POINTWISE Vector<T, 1> potential(const Vector<T, 1>& c) const {
    return {ln(c[0] / (1 - c[0])) + chi * (1 - 2 * c[0])};
  }

  Matrix<double, 1> gradient_energy() const { return {{{kappa}}}; }

  Parameters parameters() const { return {{"chi", chi}, {"kappa", kappa}}; }

  static BinarySolution read(const Setting& model) {
    return {.chi = model["chi"].number_or(3), .kappa = model["kappa"].number_or(4, positive)};
  }
};

}  // namespace phasecast
