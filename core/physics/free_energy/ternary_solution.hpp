#pragma once

#include "core/config/setting.hpp"
#include "core/physics/parameters.hpp"
#include "core/physics/pointwise.hpp"

namespace phasecast {

/// f = sum of c_i ln c_i + sum over pairs of chi_ij c_i c_j + sum of kappa_i |grad c_i|^2, with C = 1 - A - B.
struct TernarySolution {
  static constexpr int fields = 2;
  static constexpr const char* name = "regular_solution";
  static constexpr bool needs_fractions = true;

  double chi_ab = 3.5;
  double chi_bc = 3.5;
  double chi_ac = 3.5;
  double kappa_a = 4;
  double kappa_b = 4;
  double kappa_c = 4;

  PHASECAST_POINTWISE double density(const Vector<double, 2>& fractions) const {
    const double a = fractions[0], b = fractions[1], c = 1 - a - b;
    return x_ln_x(a) + x_ln_x(b) + x_ln_x(c) + chi_ab * a * b + chi_bc * b * c + chi_ac * a * c;
  }

  template <class T>
  PHASECAST_POINTWISE Vector<T, 2> potential(const Vector<T, 2>& fractions) const {
    const T a = fractions[0], b = fractions[1], c = 1 - a - b, per_c = 1 / c;
    return {ln(a * per_c) + (chi_ab - chi_bc) * b + chi_ac * (c - a),
            ln(b * per_c) + (chi_ab - chi_ac) * a + chi_bc * (c - b)};
  }

  Matrix<double, 2> gradient_energy() const {
    return {{{2 * (kappa_a + kappa_c), 2 * kappa_c}, {2 * kappa_c, 2 * (kappa_b + kappa_c)}}};
  }

  Parameters parameters() const {
    return {{"chi.AB", chi_ab},   {"chi.BC", chi_bc},   {"chi.AC", chi_ac},
            {"kappa.A", kappa_a}, {"kappa.B", kappa_b}, {"kappa.C", kappa_c}};
  }

  static TernarySolution read(const Setting& model) {
    const Setting chi = model["chi"], kappa = model["kappa"];
    return {chi["AB"].number_or(3.5), chi["BC"].number_or(3.5), chi["AC"].number_or(3.5),
            kappa["A"].number_or(4),  kappa["B"].number_or(4),  kappa["C"].number_or(4)};
  }
};

}  // namespace phasecast
