#include "core/analysis/measures.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "tests/analysis/fields.hpp"

namespace phasecast::test {
namespace {

using testing::ElementsAre;

// The sum over faces of the squared gradient of `value(cell)`.
template <class Value>
double gradient_squared(const Grid& grid, const Value& value) {
  double sum = 0;
  for (Index cell = 0; cell < grid.cells(); ++cell) {
    for (int axis = 0; axis < grid.dimensions; ++axis) {
      Extents next = cell_at(cell, grid.size);
      if (++next[axis] == grid.size[axis] && grid.boundary[axis] == Boundary::no_flux) continue;
      next[axis] %= grid.size[axis];
      const Index neighbour = (next[0] * grid.size[1] + next[1]) * grid.size[2] + next[2];
      sum += std::pow((value(neighbour) - value(cell)) / grid.spacing, 2);
    }
  }
  return sum;
}

TEST(FreeEnergy, IsThePapersTernaryFunctionalOnAnyGrid) {
  std::mt19937 random = seeded(2);
  const Model wetting{TernarySolution{2.5, 3.5, 5, 2, 6, 7}, ConstantTernaryMobility{}};
  for (int trial = 0; trial < 40; ++trial) {
    const Grid grid = trial % 2 == 0 ? random_grid(random, 2, 2, 70) : random_grid(random, 3, 2, 20);
    const Frame frame = random_frame(random, grid.size, 2, 0.01F, 0.49F);
    const auto a = [&](Index i) -> double { return frame.field(0)[i]; };
    const auto b = [&](Index i) -> double { return frame.field(1)[i]; };
    const auto c = [&](Index i) { return 1 - a(i) - b(i); };
    double sum = 2 * gradient_squared(grid, a) + 6 * gradient_squared(grid, b) + 7 * gradient_squared(grid, c);
    for (Index i = 0; i < grid.cells(); ++i) {
      sum += a(i) * std::log(a(i)) + b(i) * std::log(b(i)) + c(i) * std::log(c(i));
      sum += 2.5 * a(i) * b(i) + 3.5 * b(i) * c(i) + 5 * a(i) * c(i);
    }
    // Differences between neighbours are taken in float.
    EXPECT_NEAR(free_energy(wetting, grid, frame.values) / std::pow(grid.spacing, grid.dimensions), sum,
                1e-7 * static_cast<double>(grid.cells()));
  }
}

TEST(FreeEnergy, GivesAFlatInterfaceItsKnownTension) {
  const DoubleWell wells{.barrier = 5, .low = 0.3, .high = 0.7, .kappa = 2};
  const Grid grid{.size = {3, 800, 1}, .spacing = 0.05, .boundary = {Boundary::periodic, Boundary::no_flux}};
  std::vector<float> field(grid.cells());
  for (Index cell = 0; cell < grid.cells(); ++cell) {
    const double y = static_cast<double>(cell % 800 - 400) * grid.spacing;
    field[cell] = static_cast<float>(0.5 + 0.2 * std::tanh(0.4 * std::sqrt(wells.barrier / (2 * wells.kappa)) * y));
  }
  const double tension = std::pow(0.4, 3) * std::sqrt(2 * wells.kappa * wells.barrier) / 6;
  // The stencil's error is of the order (spacing / width)^2.
  EXPECT_NEAR(free_energy({wells, ConstantBinaryMobility{}}, grid, field) / (3 * grid.spacing), tension,
              1e-4 * tension);
}

TEST(Measures, CountPhasesAndMass) {
  const Frame ternary{{2, 2, 1}, 2, {0.75F, 0.125F, 0.25F, 0.125F, 0.125F, 0.75F, 0.25F, 0.125F}};
  EXPECT_THAT(phase_fractions({}, ternary), ElementsAre(0.25, 0.25, 0.5));
  EXPECT_THAT(mean_composition(ternary), ElementsAre(0.3125, 0.3125));
  const Frame binary{{2, 2, 1}, 1, {-0.9F, 0.2F, 0.4F, 1.0F}};
  EXPECT_THAT(phase_fractions({DoubleWell{.low = -1}, ConstantBinaryMobility{}}, binary), ElementsAre(0.75, 0.25));
  EXPECT_THAT(phase_fractions({BinarySolution{}, ConstantBinaryMobility{}}, binary), ElementsAre(0.25, 0.75));
}

}  // namespace
}  // namespace phasecast::test
