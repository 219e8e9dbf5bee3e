#include "solver/stepping/chebyshev.hpp"

#include <algorithm>
#include <cmath>

namespace phasecast {
namespace {

// The smoother multiplies a wave by the product over axes of (1 - omega L_axis), 0 <= L_axis <= 4.
// It takes the short waves, which set the stage count, nearly down to the eigenvalue 1 of steady
// modes. For a given sum L the factor is greatest along the diagonal and least along the axes.

constexpr int samples_per_axis = 16;

double least_factor(double omega, double wave) {
  const double full_axes = std::floor(wave / 4);
  return std::pow(1 - 4 * omega, full_axes) * (1 - omega * (wave - 4 * full_axes));
}

/// The strongest smoothing that leaves no eigenvalue far below 1, where the stages would not solve it.
double choose_omega(const DecayRates& rates, double gamma) {
  const auto least = [&](double wave) { return std::max(1.0, 1 + gamma * rates.slowest(wave)); };
  double omega = 0.25;
  for (int axes = 1; axes <= rates.dimensions; ++axes) {
    omega = std::min(omega, (1 - std::pow(least(4.0 * axes), -1.0 / axes)) / 4);
  }
  constexpr double least_eigenvalue = 0.7;
  for (int sample = 1; sample <= samples_per_axis * rates.dimensions; ++sample) {
    const double wave = 4.0 * sample / samples_per_axis;
    while (least_factor(omega, wave) * least(wave) < least_eigenvalue) omega *= 0.95;
  }
  return omega;
}

double greatest_eigenvalue(const DecayRates& rates, double gamma, double omega) {
  double greatest = 1;
  for (int sample = 1; sample <= samples_per_axis; ++sample) {
    const double along_axis = 4.0 * sample / samples_per_axis;
    const double factor = std::pow(1 - omega * along_axis, rates.dimensions);
    greatest = std::max(greatest, factor * (1 + gamma * rates.fastest(along_axis * rates.dimensions)));
  }
  return 1.02 * greatest;  // For a peak between samples.
}

}  // namespace

ChebyshevPlan plan_stages(const DecayRates& rates, double gamma, Leftover leftover) {
  if (!std::isfinite(rates.radius())) return {};
  const double omega = choose_omega(rates, gamma), greatest = greatest_eigenvalue(rates, gamma, omega);

  // At eigenvalue a the share left over is middle + half_width T_s(start - slope a), which is 1 at
  // a = 0 and 0 at a = 1. The stages must be enough for the argument to stay above -1.
  const double middle = (leftover.least + leftover.most) / 2, half_width = leftover.most - middle;
  const double outer = std::acosh((1 - middle) / half_width), inner = std::acos(-middle / half_width);
  const double estimate = std::sqrt(greatest * (outer * outer + inner * inner)) / 2;
  if (estimate > most_stages) return {};
  const auto start_for = [&](int stages) { return std::cosh(outer / stages); };
  const auto slope_for = [&](int stages) { return start_for(stages) - std::cos(inner / stages); };
  int stages = std::max(1, static_cast<int>(estimate) - 1);
  while (start_for(stages) - slope_for(stages) * greatest < -1) ++stages;

  const double start = start_for(stages);
  const double scale = slope_for(stages) * std::pow(1 - 2 * omega, rates.dimensions);
  ChebyshevPlan plan{omega / (1 - 2 * omega), 1 - middle, {{0, scale / start}}};
  double ratio = 1 / start;  // T_(j-1) / T_j
  for (int stage = 1; stage < stages; ++stage) {
    const double next = 1 / (2 * start - ratio);
    plan.stages.push_back({next * ratio, 2 * next * scale});
    ratio = next;
  }
  return plan;
}

}  // namespace phasecast
