#pragma once

#include <array>

#include "solver/stepping/chebyshev.hpp"

namespace phasecast {

/// Increments of the solution that the adaptive method remembers. With n of them it has order n + 1.
inline constexpr int most_history = 4;

/// The polynomial through the newest solution and some before it, at one time, as weights on the
/// increments between them (newest first): value = newest + sum of value[j] increment[j].
struct Extrapolation {
  std::array<double, most_history> value{};
  std::array<double, most_history> slope{};
};

/// The lengths of the remembered steps, newest first, and the formulas that follow from them.
/// Times count from the newest solution.
struct StepHistory {
  int count = 0;
  std::array<double, most_history> lengths{};

  void push(double length);

  Extrapolation at(double time) const;

  /// The backward-difference formula is  correction = gamma (F(prediction + correction) - predicted slope).
  double gamma(double step) const;

  /// The local error, of one order lower, per unit of correction.
  double error_per_correction(double step) const;

  /// How roughly the formula may be solved while stiff modes still decay.
  Leftover leftover(double step) const;
};

}  // namespace phasecast
