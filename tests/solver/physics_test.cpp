#include <gtest/gtest.h>

#include <random>

#include "core/physics/dual.hpp"
#include "core/physics/model.hpp"

namespace phasecast::test {
namespace {

TEST(Physics, TheLogarithmMatchesTheLibrarys) {
  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> exponent(-1, 1);
  for (int trial = 0; trial < 100000; ++trial) {
    const double x = std::exp(exponent(random) * (trial % 2 == 0 ? 1 : 700));
    ASSERT_NEAR(ln(x), std::log(x), 7e-16 * std::abs(std::log(x))) << x;
  }
  EXPECT_TRUE(std::isnan(ln(0)) && std::isnan(ln(-1)) && std::isnan(ln(NAN)));
}

// Central differences with this step are good to 1e-7 where every fraction is above 0.05.
template <class Energy>
void expect_consistent_derivatives(const Energy& energy) {
  constexpr int n = Energy::fields;
  constexpr double step = 1e-6;
  std::mt19937_64 random(2);
  std::uniform_real_distribution<double> fraction(0.05, 0.9 / n);
  for (int trial = 0; trial < 100; ++trial) {
    const auto c = tabulate<n>([&](int) { return fraction(random); });
    for (int f = 0; f < n; ++f) {
      auto above = c, below = c;
      above[f] += step;
      below[f] -= step;
      EXPECT_NEAR(energy.potential(c)[f], (energy.density(above) - energy.density(below)) / (2 * step), 1e-7)
          << Energy::name;
      for (int g = 0; g < n; ++g) {
        EXPECT_NEAR(curvature(energy, c)[g][f], (energy.potential(above)[g] - energy.potential(below)[g]) / (2 * step),
                    1e-7)
            << Energy::name;
      }
    }
  }
}

TEST(Physics, EveryFreeEnergysPotentialIsItsDensitysDerivative) {
  []<class... Energies>(std::variant<Energies...>) { (expect_consistent_derivatives(Energies{}), ...); }(FreeEnergy{});
  expect_consistent_derivatives(DoubleWell{5, 0.3, 0.7, 2});
  expect_consistent_derivatives(TernarySolution{2.5, 3.1, 5, 2, 6, 7});
}

}  // namespace
}  // namespace phasecast::test
