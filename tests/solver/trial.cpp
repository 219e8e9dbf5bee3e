#include "tests/solver/trial.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "solver/initial/noise.hpp"
#include "tests/support/world.hpp"

namespace phasecast::test {

const std::vector<Alloy>& alloys() {
  constexpr TernarySolution wetting{2.5, 3.5, 5, 2, 6, 6};
  static const std::vector<Alloy> all{
      {"double well", {DoubleWell{}, ConstantBinaryMobility{}}, {0.5}},
      {"degenerate double well", {DoubleWell{5, 0.3, 0.7, 2}, DegenerateMobility{8}}, {0.48}},
      {"binary solution", {BinarySolution{3, 2}, ConstantBinaryMobility{0.7}}, {0.45}},
      {"degenerate binary solution", {BinarySolution{3, 2}, DegenerateMobility{2}}, {0.5}},
      {"ternary", {wetting, ConstantTernaryMobility{1, 0.8, 0.3}}, {0.25, 0.3}},
      {"ternary of component mobilities", {wetting, ComponentMobility{1, 0.5, 2}}, {0.3, 0.25}},
  };
  return all;
}

const std::vector<Grid>& awkward_grids() {
  using enum Boundary;
  static const std::vector<Grid> all{
      {2, {23, 37, 1}, 1.0, {periodic, periodic, periodic}}, {2, {7, 41, 1}, 0.9, {no_flux, no_flux, periodic}},
      {2, {29, 2, 1}, 1.3, {no_flux, periodic, periodic}},   {3, {7, 8, 13}, 1.5, {periodic, no_flux, periodic}},
      {3, {4, 13, 5}, 1.2, {no_flux, periodic, no_flux}},
  };
  return all;
}

std::string describe(const Grid& grid) { return fmt::format("grid {}", grid.size); }

Block whole(const Grid& grid) { return {.size = grid.size}; }

std::vector<double> fields_from(const Grid& grid, int fields,
                                const std::function<double(int, const std::array<double, 3>&)>& value) {
  const auto centre = [&](Index cell) { return (static_cast<double>(cell) + 0.5) * grid.spacing; };
  std::vector<double> values;
  for (int field = 0; field < fields; ++field) {
    for_each_cell(whole(grid), [&](const Extents& at) {
      values.push_back(value(field, {centre(at[0]), centre(at[1]), centre(at[2])}));
    });
  }
  return values;
}

std::vector<double> noisy(const Alloy& alloy, const Grid& grid, double amplitude, std::int64_t seed) {
  std::vector<double> values =
      fields_from(grid, alloy.model.fields(), [&](int field, const auto&) { return alloy.mean[field]; });
  add_noise(values, grid, whole(grid), amplitude, seed);
  return values;
}

Problem problem_on(const Communicator& ranks, const Model& model, const Grid& grid, const SteppingConfig& stepping) {
  static const KokkosRuntime kokkos(alone());
  return {ranks, model, grid, stepping};
}

std::unique_ptr<Integrator> start(const Problem& problem, const std::vector<double>& fields) {
  return make_explicit_integrator(
      problem, starting_state(0, part_of(fields, problem.partition.grid(), problem.partition.owned())));
}

std::vector<double> fields_at(Integrator& integrator, const Problem& problem, double time) {
  std::vector<double> values(problem.model.fields() * problem.partition.owned().cells());
  integrator.advance_to(time);
  integrator.sample(time, std::span(values));
  return values;
}

std::vector<double> solve(const Model& model, const Grid& grid, const std::vector<double>& fields, double time,
                          const SteppingConfig& stepping) {
  const Problem problem = problem_on(alone(), model, grid, stepping);
  return fields_at(*start(problem, fields), problem, time);
}

double rms_difference(const std::vector<double>& a, const std::vector<double>& b) {
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += (a[i] - b[i]) * (a[i] - b[i]);
  return std::sqrt(sum / static_cast<double>(a.size()));
}

}  // namespace phasecast::test
