// The integrators against analysis: growth rates, orders, and what the equations conserve and descend.

#include <numbers>
#include <numeric>

#include "core/analysis/measures.hpp"
#include "tests/solver/trial.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/world.hpp"

namespace phasecast::test {
namespace {

using std::numbers::pi;

constexpr double small = 1e-5;
const SteppingConfig tight{.tolerance = 1e-12};

/// For changes of order 1, whose float32 increments leave an error near 1e-8 at any tolerance near this.
const SteppingConfig converged{.tolerance = 1e-9};

/// A product of cosines that fits periodic and walled axes alike, with its Laplacian's exact eigenvalue.
struct Mode {
  Grid grid;
  std::array<int, 3> waves;

  double number(int axis) const { return 2 * pi * waves[axis] / (static_cast<double>(grid.size[axis]) * grid.spacing); }
  double at(const std::array<double, 3>& x) const {
    return std::cos(number(0) * x[0]) * std::cos(number(1) * x[1]) * std::cos(number(2) * x[2]);
  }
  double eigenvalue() const {
    double sum = 0;
    for (int axis = 0; axis < 3; ++axis)
      sum += (2 - 2 * std::cos(number(axis) * grid.spacing)) / (grid.spacing * grid.spacing);
    return sum;
  }

  /// The rate at which the mode grows, when the fields carry it in the proportion `shape`.
  double growth(const Model& model, const std::vector<double>& mean, const std::vector<double>& shape, double time,
                const SteppingConfig& stepping) const {
    const std::vector<double> before =
        fields_from(grid, model.fields(), [&](int f, const auto& x) { return mean[f] + small * shape[f] * at(x); });
    const std::vector<double> after = solve(model, grid, before, time, stepping);
    double overlap = 0, norm = 0;
    for (std::size_t i = 0; i < before.size(); ++i) {
      const double rest = mean[i / grid.cells()];
      overlap += (after[i] - rest) * (before[i] - rest);
      norm += (before[i] - rest) * (before[i] - rest);
    }
    return std::log(overlap / norm) / time;
  }
};

const std::vector<Mode> modes{
    {{2, {45, 31, 1}, 0.8}, {2, 1, 0}},
    {{3, {15, 9, 12}, 2.5, {Boundary::no_flux, Boundary::periodic, Boundary::no_flux}}, {1, 1, 1}}};

// The cubic term is 1e-10 of the linear one, and errors in time add up to 1e-5 of the amplitude.
TEST(Theory, SmallBinaryModesGrowAtTheLinearRate) {
  for (const Mode& mode : modes) {
    const double k2 = mode.eigenvalue(), c = 0.4;
    const double well = -k2 * (2 - 12 * c + 12 * c * c + 1.5 * k2) * 0.7;
    const Model double_well{DoubleWell{.kappa = 1.5}, ConstantBinaryMobility{0.7}};
    EXPECT_NEAR(mode.growth(double_well, {c}, {1}, 10, tight), well, 1e-5);
    EXPECT_NEAR(mode.growth(double_well, {c}, {1}, 10, {.method = Method::euler, .step = 1e-3}), well, 1e-5);
    const double solution = -k2 * (1 / (c * (1 - c)) - 2 * 3.2 + 2 * k2) * 1.5 * c * (1 - c);
    EXPECT_NEAR(mode.growth({BinarySolution{3.2, 2}, DegenerateMobility{1.5}}, {c}, {1}, 10, tight), solution, 1e-5);
  }
}

TEST(Theory, SmallTernaryModesGrowAtTheCoupledEigenvalues) {
  const double a = 0.3, b = 0.25, c = 1 - a - b, ab = 2.5, bc = 3.5, ac = 5, ka = 2, kb = 6, kc = 5;
  const double ma = 1, mb = 0.5, mc = 2;
  const ConstantTernaryMobility effective{(1 - a) * (1 - a) * ma + a * a * (mb + mc),
                                          (1 - b) * (1 - b) * mb + b * b * (ma + mc),
                                          (1 - a) * b * ma + a * (1 - b) * mb - a * b * mc};
  for (const Mode& mode : modes) {
    const double k2 = mode.eigenvalue();
    const double haa = 1 / a + 1 / c - 2 * ac + 2 * (ka + kc) * k2, hbb = 1 / b + 1 / c - 2 * bc + 2 * (kb + kc) * k2;
    const double hab = 1 / c + ab - bc - ac + 2 * kc * k2;
    const double jaa = -k2 * (effective.aa * haa - effective.ab * hab),
                 jab = -k2 * (effective.aa * hab - effective.ab * hbb);
    const double jba = -k2 * (effective.bb * hab - effective.ab * haa),
                 jbb = -k2 * (effective.bb * hbb - effective.ab * hab);
    for (const double sign : {1, -1}) {
      const double rate = (jaa + jbb) / 2 + sign * std::sqrt((jaa - jbb) * (jaa - jbb) / 4 + jab * jba);
      const double length = std::hypot(jab, rate - jaa);
      for (const Mobility& mobility : {Mobility(effective), Mobility(ComponentMobility{ma, mb, mc})}) {
        const Model model{TernarySolution{ab, bc, ac, ka, kb, kc}, mobility};
        EXPECT_NEAR(mode.growth(model, {a, b}, {jab / length, (rate - jaa) / length}, 2, tight), rate, 2e-5);
      }
    }
  }
}

/// A smooth, far from linear start on a 24 x 12 box.
std::vector<double> smooth_start(const Alloy& alloy, const Grid& grid) {
  return fields_from(grid, alloy.model.fields(), [&](int f, const auto& x) {
    return alloy.mean[f] + 0.12 * std::cos(pi * (2 + f) * x[0] / 24) * std::cos(pi * 2 * f * x[1] / 12) +
           0.03 * std::cos(pi * x[1] / 6);
  });
}

Grid box_of(Index refinement) {
  return {2,
          {12 * refinement, 6 * refinement, 1},
          2.0 / static_cast<double>(refinement),
          {Boundary::no_flux, Boundary::periodic, Boundary::periodic}};
}

TEST(Theory, SecondOrderInSpace) {
  for (const Alloy& alloy : {alloys()[0], alloys()[3], alloys()[5]}) {
    // Averages over the coarsest cells are themselves good to second order.
    std::vector<std::vector<double>> averages;
    for (const Index refinement : {2, 4, 8}) {
      const Grid grid = box_of(refinement);
      const std::vector<double> fine = solve(alloy.model, grid, smooth_start(alloy, grid), 2, converged);
      std::vector<double>& coarse = averages.emplace_back(box_of(1).cells());
      for_each_cell(whole(grid), [&](const Extents& at) {
        coarse[at[0] / refinement * 6 + at[1] / refinement] +=
            fine[at[0] * grid.size[1] + at[1]] / static_cast<double>(refinement * refinement);
      });
    }
    EXPECT_NEAR(std::log2(rms_difference(averages[0], averages[1]) / rms_difference(averages[1], averages[2])), 2, 0.15)
        << alloy.name;
  }
}

TEST(Theory, EulerConvergesToTheAdaptiveMethodAtFirstOrder) {
  const Grid grid = box_of(2);
  for (const Alloy& alloy : alloys()) {
    const std::vector<double> fields = smooth_start(alloy, grid),
                              exact = solve(alloy.model, grid, fields, 2, converged);
    const auto error = [&](double step) {
      return rms_difference(solve(alloy.model, grid, fields, 2, {.method = Method::euler, .step = step}), exact);
    };
    EXPECT_NEAR(std::log2(error(4e-4) / error(2e-4)), 1, 0.02) << alloy.name;
    EXPECT_LT(error(2e-4), 2e-5) << alloy.name;
  }
}

TEST(Theory, TheAdaptiveMethodHasAtLeastFourthOrder) {
  const Grid grid = box_of(2);
  for (const Alloy& alloy : alloys()) {
    const std::vector<double> fields = smooth_start(alloy, grid),
                              exact = solve(alloy.model, grid, fields, 30, converged);
    std::vector<double> errors, steps;
    for (const double tolerance : {1e-4, 1e-6}) {
      const Problem problem = problem_on(alone(), alloy.model, grid, {.tolerance = tolerance});
      const auto integrator = start(problem, fields);
      errors.push_back(rms_difference(fields_at(*integrator, problem, 30), exact));
      steps.push_back(integrator->state().controller["counts"]["steps"]);
      EXPECT_LT(errors.back(), 100 * tolerance) << alloy.name;
    }
    EXPECT_GT(std::log(errors[0] / errors[1]) / std::log(steps[1] / steps[0]), 4) << alloy.name;
  }
}

double mean_of(const std::vector<double>& fields, const Grid& grid, int field) {
  const auto first = fields.begin() + field * grid.cells();
  return static_cast<double>(std::accumulate(first, first + grid.cells(), 0.0L) / grid.cells());
}

void expect_descent_and_conservation(const Alloy& alloy, const Grid& grid, const SteppingConfig& stepping,
                                     double interval) {
  SCOPED_TRACE(alloy.name + ", " + describe(grid));
  const Problem problem = problem_on(alone(), alloy.model, grid, stepping);
  const std::vector<double> first = noisy(alloy, grid, 0.05);
  const auto integrator = start(problem, first);
  double energy = INFINITY;
  for (int frame = 0; frame <= 40; ++frame) {
    const std::vector<double> fields = fields_at(*integrator, problem, frame * interval);
    // Rounding the frame to float32 moves its energy by up to 1e-8 per unit of volume.
    const double rounding = 1e-8 * static_cast<double>(grid.cells()) * std::pow(grid.spacing, grid.dimensions);
    const double before =
        std::exchange(energy, free_energy(alloy.model, grid, std::vector<float>(fields.begin(), fields.end())));
    ASSERT_LE(energy, before + rounding) << "frame " << frame;
  }
  const SolverState& state = integrator->state();
  for (int f = 0; f < alloy.model.fields(); ++f)
    EXPECT_NEAR(mean_of(state.fields, grid, f), mean_of(first, grid, f), 1e-12);
  // Before the mean is restored only float32's rounding has moved it; a wrong flux would move it far more.
  EXPECT_LT(state.controller["counts"]["largest_mass_error"], 1e-8);
}

TEST(Theory, FreeEnergyFallsAndMassStays) {
  for (const Alloy& alloy : alloys()) {
    for (const Grid& grid : awkward_grids()) {
      expect_descent_and_conservation(alloy, grid, {}, 10);
      expect_descent_and_conservation(alloy, grid, {.method = Method::euler}, 0.1);
    }
  }
}

TEST(Theory, DeepQuenchesAndDiluteAlloysStayInsideTheSimplex) {
  const Alloy hard[] = {{"deep binary", {BinarySolution{7, 8}, ConstantBinaryMobility{}}, {0.4}},
                        {"deep degenerate", {BinarySolution{6, 8}, DegenerateMobility{}}, {0.4}},
                        {"deep ternary", {TernarySolution{6, 6, 6}, ConstantTernaryMobility{}}, {0.3, 0.3}},
                        {"dilute", {TernarySolution{}, ComponentMobility{}}, {0.002, 0.45}}};
  const Grid grid{.size = {33, 27, 1}};
  for (const Alloy& alloy : hard) {
    const std::vector<double> fields = solve(alloy.model, grid, noisy(alloy, grid, 0.001), 300);
    double least = 1;
    for (Index cell = 0; cell < grid.cells(); ++cell) {
      const double a = fields[cell], b = alloy.model.fields() == 2 ? fields[cell + grid.cells()] : 0;
      least = std::min({least, a, alloy.model.fields() == 2 ? b : 1, 1 - a - b});
    }
    EXPECT_GT(least, 0) << alloy.name;
    EXPECT_LT(least, 0.005) << alloy.name;
  }
}

TEST(Theory, AFaintModeGrowsAsAccuratelyAsAStrongOne) {
  const Mode& mode = modes[0];
  const double rate = mode.eigenvalue() * (1 - mode.eigenvalue()), time = std::log(1e5) / rate;
  const auto wave = [&](double amplitude) {
    return fields_from(mode.grid, 1, [&](int, const auto& x) { return 0.5 + amplitude * mode.at(x); });
  };
  EXPECT_LT(rms_difference(solve(alloys()[0].model, mode.grid, wave(1e-8), time), wave(1e-3)), 2e-6);
}

TEST(Theory, UnitsChangeNothing) {
  constexpr double length = 2.8e-10, time = 1e5, energy = 1e9, mobility = length * length / time / energy;
  const Grid grid{.size = {19, 22, 1}}, in_metres{.size = grid.size, .spacing = length};
  constexpr double kappa = 4 * length * length;
  const std::pair<Model, Model> pairs[] = {
      {{DoubleWell{}, DegenerateMobility{}},
       {DoubleWell{energy, 0, 1, energy * length * length}, DegenerateMobility{mobility}}},
      {{TernarySolution{}, ComponentMobility{}},
       {TernarySolution{3.5, 3.5, 3.5, kappa, kappa, kappa},
        ComponentMobility{mobility * energy, mobility * energy, mobility * energy}}}};
  for (const auto& [reduced, physical] : pairs) {
    const std::vector<double> fields = noisy({"", reduced, {0.3, 0.3}}, grid, 0.05);
    for (const auto& [method, end] : {std::pair(Method::adaptive, 50.0), std::pair(Method::euler, 1.0)}) {
      EXPECT_LT(rms_difference(solve(reduced, grid, fields, end, {method}),
                               solve(physical, in_metres, fields, end * time, {method})),
                1e-6);
    }
  }
}

TEST(Theory, BothMethodsCopeWithSharpStarts) {
  const Grid grid{.size = {16, 12, 1}};
  const auto blocks = fields_from(
      grid, 2, [](int f, const auto& x) { return (f == 0 ? x[0] < 8 : x[0] > 8 && x[1] < 6) ? 0.98 : 0.01; });
  EXPECT_LT(rms_difference(solve({}, grid, blocks, 1), solve({}, grid, blocks, 1, {Method::euler})), 1e-4);
  // Pure phases have no mobility, so nothing can move.
  const auto pure = fields_from(grid, 1, [](int, const auto& x) { return x[0] < 4 ? 1 : 0; });
  EXPECT_EQ(solve({DoubleWell{}, DegenerateMobility{}}, grid, pure, 100), pure);
}

TEST(Theory, AUniformAlloyStaysSo) {
  const Grid& grid = awkward_grids()[0];
  for (const Alloy& alloy : alloys()) {
    EXPECT_EQ(solve(alloy.model, grid, noisy(alloy, grid, 0), 1e4), noisy(alloy, grid, 0)) << alloy.name;
  }
}

}  // namespace
}  // namespace phasecast::test
