#include "core/analysis/structure_factor.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <map>
#include <numbers>

#include "tests/analysis/fields.hpp"

namespace phasecast::test {
namespace {

using Complex = std::complex<double>;
constexpr double pi = std::numbers::pi;

// The textbook's orthonormal Fourier or cosine sum along one axis, in double.
std::vector<Complex> transformed(const std::vector<Complex>& values, const Grid& grid, int axis) {
  const Index size = grid.size[axis], stride = axis == 0 ? grid.size[1] * grid.size[2] : axis == 1 ? grid.size[2] : 1;
  std::vector<Complex> waves;
  for (Index m = 0; m < size; ++m) {
    for (Index i = 0; i < size; ++i) {
      const double angle = pi * static_cast<double>(m) * (static_cast<double>(i) + 0.5) / static_cast<double>(size);
      waves.push_back(grid.boundary[axis] == Boundary::periodic ? std::polar(1.0, -2 * angle)
                                                                : std::cos(angle) * std::sqrt(m == 0 ? 1 : 2));
    }
  }
  std::vector<Complex> result(values.size());
  for (Index cell = 0; cell < grid.cells(); ++cell) {
    const Index m = cell_at(cell, grid.size)[axis];
    for (Index i = 0; i < size; ++i) result[cell] += values[cell + (i - m) * stride] * waves[m * size + i];
    result[cell] /= std::sqrt(size);
  }
  return result;
}

StructureFactor by_definition(const Grid& grid, std::span<const float> field) {
  std::vector<Complex> values(field.begin(), field.end());
  for (int axis = 0; axis < grid.dimensions; ++axis) values = transformed(values, grid, axis);
  const double width = 2 * pi / (static_cast<double>(std::ranges::max(grid.size)) * grid.spacing);
  std::map<long, std::array<double, 3>> shells;
  for (Index cell = 1; cell < grid.cells(); ++cell) {
    double k = 0;
    for (int axis = 0; axis < grid.dimensions; ++axis) {
      const Index m = cell_at(cell, grid.size)[axis], size = grid.size[axis];
      const Index halves = grid.boundary[axis] == Boundary::periodic ? 2 * std::min(m, size - m) : m;
      k = std::hypot(k, pi * static_cast<double>(halves) / (static_cast<double>(size) * grid.spacing));
    }
    auto& [count, wavenumber, power] = shells[std::lround(k / width + 1e-9)];
    count += 1;
    wavenumber += k;
    power += std::norm(values[cell]);
  }
  StructureFactor result;
  for (const auto& [unused, sums] : shells) {
    result.wavenumber.push_back(sums[1] / sums[0]);
    result.power.push_back(sums[2] / sums[0]);
  }
  return result;
}

TEST(StructureFactor, FollowsItsDefinitionOnAnyGrid) {
  std::mt19937 random = seeded(1);
  // Sides under 24 cells go through FFTW, and most others through matrices.
  std::vector<Grid> grids{{.size = {32, 48, 1}}, {.size = {131, 97, 1}}, {.dimensions = 3, .size = {8, 6, 10}}};
  for (int i = 0; i < 25; ++i) {
    for (const int dimensions : {2, 3}) grids.push_back(random_grid(random, dimensions, 2, 13));
    grids.push_back(random_grid(random, 2, 24, 70));
  }
  for (int i = 0; i < 3; ++i) grids.push_back(random_grid(random, 3, 24, 35));
  for (const Grid& grid : grids) {
    SCOPED_TRACE(testing::PrintToString(grid.size));
    const Frame frame = random_frame(random, grid.size, 1, 0.49F, 0.51F);
    Spectrum spectrum(grid);
    const StructureFactor found = spectrum.structure_factor(frame.values), expected = by_definition(grid, frame.values);
    ASSERT_EQ(found.power.size(), expected.power.size());
    for (std::size_t i = 0; i < found.power.size(); ++i) {
      EXPECT_NEAR(found.wavenumber[i], expected.wavenumber[i], 1e-12);
      EXPECT_NEAR(found.power[i], expected.power[i], 1e-9);  // The variance is 3e-5; the transform is in float.
    }
    EXPECT_NEAR(spectrum.domain_size(frame.values) / expected.size_by_first_moment(), 1, 1e-5);
  }
}

TEST(StructureFactor, FindsTheWavelengthOfStripes) {
  for (const auto& [boundary, periods] : {std::pair{Boundary::periodic, 12.0}, {Boundary::no_flux, 12.5}}) {
    const Grid grid{.size = {120, 101, 1}, .spacing = 0.5, .boundary = {boundary, boundary, boundary}};
    std::vector<float> stripes(grid.cells());
    for (Index cell = 0; cell < grid.cells(); ++cell) {
      const double x = static_cast<double>(cell_at(cell, grid.size)[0]) + 0.5;
      stripes[cell] = static_cast<float>(0.5 + 0.4 * std::cos(2 * pi * periods * x / 120));
    }
    const StructureFactor factor = Spectrum(grid).structure_factor(stripes);
    const double wavelength = 60 / periods, half_a_shell = 0.55 * wavelength / periods;
    EXPECT_NEAR(factor.size_by_peak(), wavelength, half_a_shell);
    EXPECT_NEAR(factor.size_by_first_moment(), factor.size_by_peak(), 1e-6);
  }
}

TEST(StructureFactor, GivesAUniformFieldNoSizeAndABrokenOneNaN) {
  for (const Index side : {16, 31}) {
    Spectrum spectrum({.size = {side, side, 1}});
    std::vector<float> field(side * side, 0.3F);
    EXPECT_EQ(spectrum.domain_size(field), 0);
    EXPECT_EQ(spectrum.structure_factor(field).size_by_peak(), 0);
    field[5] = NAN;
    EXPECT_TRUE(std::isnan(spectrum.domain_size(field)));
    EXPECT_TRUE(std::isnan(spectrum.structure_factor(field).size_by_peak()));
    field[5] = 0.3F;
    EXPECT_EQ(spectrum.domain_size(field), 0);
  }
}

}  // namespace
}  // namespace phasecast::test
