#include "core/analysis/projection.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/analysis/measures.hpp"
#include "tests/analysis/fields.hpp"
#include "tests/support/errors.hpp"

namespace phasecast::test {
namespace {

const Extents size{11, 7, 1};
const Model ternary{}, regular{BinarySolution{}, ConstantBinaryMobility{}};

void expect_valid(const std::vector<double>& values, const std::vector<double>& means, double least) {
  const Index cells = volume(size);
  std::vector<double> rest(cells, 1);
  for (Index field = 0; field < std::ssize(means); ++field) {
    const std::span own = std::span(values).subspan(field * cells, cells);
    EXPECT_NEAR(std::accumulate(own.begin(), own.end(), 0.0) / static_cast<double>(cells), means[field], 1e-14);
    for (Index cell = 0; cell < cells; ++cell) rest[cell] -= own[cell];
  }
  EXPECT_GE(std::min(std::ranges::min(values), std::ranges::min(rest)), least - 1e-12);
}

TEST(Projection, MakesAnyForecastValidWithTheRightMeans) {
  std::mt19937 random = seeded(3);
  for (int trial = 0; trial < 200; ++trial) {
    const Model& model = trial % 2 == 0 ? ternary : regular;
    const float wildness = std::pow(10.0F, static_cast<float>(trial % 7 - 2));
    std::vector<double> means(model.fields());
    for (double& mean : means) mean = std::pow(10, std::uniform_real_distribution(-4.0, -0.35)(random));
    const Frame forecast = random_frame(random, size, model.fields(), -wildness, 1 + wildness);
    expect_valid(project(model, forecast, means), means, std::min(1e-3, std::ranges::min(means) / 2));
  }
}

// p is the nearest point of a convex set to y if and only if (y - p) . (q - p) <= 0 for every q in the set.
TEST(Projection, IsTheNearestValidField) {
  std::mt19937 random = seeded(4);
  const std::vector means{0.25, 0.3};
  const Frame forecast = random_frame(random, size, 2, -0.2F, 0.9F);
  const std::vector<double> nearest = project(ternary, forecast, means);
  for (int trial = 0; trial < 50; ++trial) {
    Frame near = random_frame(random, size, 2, -0.02F, 0.02F);
    for (std::size_t i = 0; i < near.values.size(); ++i) near.values[i] += forecast.values[i];
    const std::vector<double> other = project(ternary, near, means);
    double product = 0;
    for (Index a = 0, b = volume(size); a < volume(size); ++a, ++b) {
      const double ya = forecast.values[a] - nearest[a], yb = forecast.values[b] - nearest[b];
      const double qa = other[a] - nearest[a], qb = other[b] - nearest[b];
      product += ya * qa + yb * qb + (ya + yb) * (qa + qb);
    }
    EXPECT_LT(product, 1e-7);
  }
}

TEST(Projection, LeavesAValidFieldAloneAndNeverClipsADoubleWell) {
  std::mt19937 random = seeded(5);
  const Frame valid = random_frame(random, size, 2, 0.05F, 0.45F),
              overshooting = random_frame(random, size, 1, -0.1F, 1.1F);
  EXPECT_THAT(project(ternary, valid, mean_composition(valid)),
              testing::Pointwise(testing::DoubleNear(1e-12), valid.values));
  const std::vector shifted = project({DoubleWell{}, ConstantBinaryMobility{}}, overshooting, std::vector{0.4});
  const double shift = 0.4 - mean(overshooting.values);
  for (std::size_t i = 0; i < shifted.size(); ++i) EXPECT_DOUBLE_EQ(shifted[i], overshooting.values[i] + shift);
}

TEST(Projection, RefusesWhatHasNoAnswer) {
  Frame frame{{2, 1, 1}, 2, {0.2F, 0.2F, 0.2F, 0.2F}};
  EXPECT_THAT([&] { project(ternary, frame, std::vector{0.6, 0.6}); }, refuses("simplex"));
  frame.values[3] = NAN;
  EXPECT_THAT([&] { project(ternary, frame, std::vector{0.2, 0.2}); }, fails_with(ExitCode::diverged, "not finite"));
}

}  // namespace
}  // namespace phasecast::test
