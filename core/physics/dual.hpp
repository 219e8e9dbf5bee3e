#pragma once

#include "core/physics/pointwise.hpp"

namespace phasecast {

/// A value with its derivatives by N variables. Free energies and mobilities are templates over
/// their number type so that evaluating them on Duals gives their exact Jacobians.
template <int N>
struct Dual {
  double value;
  Vector<double, N> slope;

  Dual() = default;
  PHASECAST_POINTWISE Dual(double constant) : value(constant), slope{} {}

  /// f(this), given f and its derivative here.
  PHASECAST_POINTWISE Dual chain(double f, double derivative) const {
    Dual result(f);
    PHASECAST_UNROLL
    for (int i = 0; i < N; ++i) result.slope[i] = derivative * slope[i];
    return result;
  }

  /// f(a, b), given f and its two partial derivatives there.
  PHASECAST_POINTWISE static Dual chain(double f, double by_a, const Dual& a, double by_b, const Dual& b) {
    Dual result(f);
    PHASECAST_UNROLL
    for (int i = 0; i < N; ++i) result.slope[i] = by_a * a.slope[i] + by_b * b.slope[i];
    return result;
  }

  // clang-format off
  PHASECAST_POINTWISE friend Dual operator-(const Dual& a) { return a.chain(-a.value, -1); }
  PHASECAST_POINTWISE friend Dual operator+(const Dual& a, const Dual& b) { return chain(a.value + b.value, 1, a, 1, b); }
  PHASECAST_POINTWISE friend Dual operator+(const Dual& a, double b) { return a.chain(a.value + b, 1); }
  PHASECAST_POINTWISE friend Dual operator+(double a, const Dual& b) { return b + a; }
  PHASECAST_POINTWISE friend Dual operator-(const Dual& a, const Dual& b) { return a + -b; }
  PHASECAST_POINTWISE friend Dual operator-(const Dual& a, double b) { return a + -b; }
  PHASECAST_POINTWISE friend Dual operator-(double a, const Dual& b) { return -b + a; }
  PHASECAST_POINTWISE friend Dual operator*(const Dual& a, const Dual& b) { return chain(a.value * b.value, b.value, a, a.value, b); }
  PHASECAST_POINTWISE friend Dual operator*(const Dual& a, double b) { return a.chain(a.value * b, b); }
  PHASECAST_POINTWISE friend Dual operator*(double a, const Dual& b) { return b * a; }
  PHASECAST_POINTWISE friend Dual operator/(double a, const Dual& b) { return b.chain(a / b.value, -(a / b.value) * (1 / b.value)); }
  PHASECAST_POINTWISE friend Dual operator/(const Dual& a, const Dual& b) { return a * (1 / b); }
  PHASECAST_POINTWISE friend Dual operator/(const Dual& a, double b) { return a * (1 / b); }
  PHASECAST_POINTWISE friend bool operator>(const Dual& a, const Dual& b) { return a.value > b.value; }
  PHASECAST_POINTWISE friend Dual fma(const Dual& a, const Dual& b, const Dual& c) { return a * b + c; }
  PHASECAST_POINTWISE friend Dual ln(const Dual& a) { return a.chain(phasecast::ln(a.value), 1 / a.value); }
  // clang-format on
};

/// The compositions `c` as the N variables.
template <int N>
PHASECAST_POINTWISE Vector<Dual<N>, N> variables(const Vector<double, N>& c) {
  return tabulate<N>([&](int field) {
    Dual<N> variable(c[field]);
    variable.slope[field] = 1;
    return variable;
  });
}

/// The second derivatives of a free energy's density.
template <class Energy, int N>
PHASECAST_POINTWISE Matrix<double, N> curvature(const Energy& energy, const Vector<double, N>& c) {
  const Vector<Dual<N>, N> potential = energy.potential(variables(c));
  return tabulate<N>([&](int field) { return potential[field].slope; });
}

}  // namespace phasecast
