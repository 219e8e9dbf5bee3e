// The adaptive method's scalar design, checked one mode at a time.

#include <gtest/gtest.h>

#include <cmath>
#include <deque>
#include <random>

#include "solver/stepping/multistep.hpp"

namespace phasecast::test {
namespace {

/// What the plan makes of  (1 + gamma rate) x = 1  for a wave with these parts of the Laplacian's eigenvalue.
double solve_mode(const ChebyshevPlan& plan, double gamma, double rate, const std::vector<double>& wave) {
  double smoother = 1, x = 0, older = 0;
  for (const double part : wave) smoother *= 1 + plan.smoothing * (2 - part);
  for (const auto& stage : plan.stages) {
    older = std::exchange(x, x + stage.momentum * (x - older) + stage.weight * smoother * (1 - (1 + gamma * rate) * x));
  }
  return plan.gain * x;
}

TEST(Chebyshev, LeavesLittleOfAnyModeAndNothingOfASteadyOne) {
  std::mt19937_64 random(4);
  std::uniform_real_distribution<double> unit(0, 1);
  const Leftover allowed{-0.024, 0.056};
  for (int trial = 0; trial < 300; ++trial) {
    const double gradient = 30 * unit(random), gamma = std::pow(10, 6 * unit(random) - 4);
    const DecayRates rates{2 + trial % 2, {0, 100 * unit(random)}, {gradient * unit(random), gradient}};
    const ChebyshevPlan plan = plan_stages(rates, gamma, allowed);
    ASSERT_FALSE(plan.stages.empty());
    EXPECT_NEAR(solve_mode(plan, gamma, 0, std::vector<double>(rates.dimensions)), 1, 1e-9);
    for (int mode = 0; mode < 100; ++mode) {
      std::vector<double> wave(rates.dimensions);
      double sum = 0;
      for (double& part : wave) sum += part = 4 * unit(random);
      const double rate = std::lerp(rates.slowest(sum), rates.fastest(sum), unit(random));
      const double left = 1 - (1 + gamma * rate) * solve_mode(plan, gamma, rate, wave);
      ASSERT_GE(left, allowed.least - 1e-9);
      // Smoothing takes a few mild modes below the interval, where more may be left without harm.
      ASSERT_LE(left, gamma * rate > 3 ? allowed.most + 0.02 : 0.1) << gamma * rate;
    }
  }
}

TEST(Multistep, ExtrapolatesPolynomialsExactly) {
  const auto quartic = [](double t) { return 1 + t * (2 + t * (-1 + t * (0.5 + 0.3 * t))); };
  StepHistory history;
  std::deque<double> increments;
  double time = 0;
  for (const double step : {0.2, 0.3, 0.1, 0.25, 0.4}) {
    history.push(step);
    increments.push_front(quartic(time + step) - quartic(time));
    time += step;
  }
  const Extrapolation weights = history.at(0.35);
  double value = quartic(time), slope = 0;
  for (int age = 0; age < most_history; ++age) {
    value += weights.value[age] * increments[age];
    slope += weights.slope[age] * increments[age];
  }
  EXPECT_NEAR(value, quartic(time + 0.35), 1e-12);
  EXPECT_NEAR(slope, (quartic(time + 0.35 + 1e-6) - quartic(time + 0.35 - 1e-6)) / 2e-6, 1e-7);
}

TEST(Multistep, EveryDecayingModeDecaysWithAnyAllowedLeftover) {
  for (int count = 1; count <= most_history; ++count) {
    const StepHistory history{count, {1, 1, 1, 1}};
    const Extrapolation weights = history.at(1);
    const double gamma = history.gamma(1);
    for (const double left : {history.leftover(1).least, 0.0, history.leftover(1).most}) {
      for (const double rate : {0.1, 0.5, 1.0, 3.0, 10.0, 1e3, 1e9}) {
        double y = 1;
        std::deque<double> increments{1, -1, 0.3, 2};
        for (int step = 0; step < 1000; ++step) {
          double change = 0, slope = 0;
          for (int age = 0; age < count; ++age) {
            change += weights.value[age] * increments[age];
            slope += weights.slope[age] * increments[age];
          }
          increments.push_front(change + (1 - left) * gamma * (-rate * (y + change) - slope) / (1 + gamma * rate));
          y += increments.front();
        }
        EXPECT_LT(std::abs(y), 1e-6) << count << " increments, leftover " << left << ", rate " << rate;
      }
    }
  }
}

}  // namespace
}  // namespace phasecast::test
