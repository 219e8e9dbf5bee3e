// What holds for a leap network whatever its weights, on random grids and fields.

#include <gtest/gtest.h>

#include <set>

#include "core/analysis/measures.hpp"
#include "core/config/load.hpp"
#include "learn/data/chain.hpp"
#include "learn/leap/leaper.hpp"
#include "learn/leap/unet.hpp"

namespace phasecast::learn {
namespace {

Model model(const std::string& text) { return read_model(parse_settings(text, "model.yaml")); }
NetworkSettings network() { return read_network(parse_settings("{kind: leap, filters: [32, 32]}", "network.yaml")); }

const char* const wetting = "{chi: {AB: 2.5, BC: 3.5, AC: 5}, kappa: {A: 2, B: 6, C: 6}}";

Arrays random_weights(int fields, double deviation, Random& random) {
  Arrays weights;
  const UNet<int> unet(network(), fields, [&](const std::string& name, const std::vector<Index>& shape, double) {
    std::vector<float> values(std::accumulate(shape.begin(), shape.end(), Index{1}, std::multiplies{}));
    for (float& value : values) value = static_cast<float>(deviation * random.normal());
    weights[name] = {shape, values};
    return 0;
  });
  return weights;
}

Grid random_grid(Random& random) {
  Grid grid;
  for (const int axis : {0, 1}) {
    grid.size[axis] = 2 + static_cast<Index>(random.below(40));
    grid.boundary[axis] = random.below(2) == 0 ? Boundary::periodic : Boundary::no_flux;
  }
  return grid;
}

/// A has a mean near 0.4, and B near 0.1.
Frame random_frame(const Grid& grid, int fields, Random& random) {
  Frame frame{grid.size, fields, {}};
  for (int field = 0; field < fields; ++field) {
    for (Index cell = 0; cell < grid.cells(); ++cell) {
      frame.values.push_back(static_cast<float>((0.01 + 0.98 * random.uniform()) * (field == 0 ? 0.8 : 0.2)));
    }
  }
  return frame;
}

double largest_difference(const Frame& one, const Frame& other) {
  return std::transform_reduce(
      one.values.begin(), one.values.end(), other.values.begin(), 0.0,
      [](double a, double b) { return std::max(a, b); }, [](float a, float b) { return std::abs(a - b); });
}

TEST(Leaper, ConservesAndKeepsFractionsValidWithAnyWeights) {
  Random random(1, 0);
  const std::vector<const char*> physics{"{}", wetting, "{kind: binary, free_energy: regular_solution}"};
  for (int trial = 0; trial < 24; ++trial) {
    const Model alloy = model(physics[trial % physics.size()]);
    const Grid grid = random_grid(random);
    const Leaper leaper(network(), random_weights(alloy.fields(), trial % 2 == 0 ? 0.01 : 0.3, random), alloy, grid);
    Frame frame = random_frame(grid, alloy.fields(), random);
    const std::vector<double> means = mean_composition(frame);
    for (int step = 0; step < 3; ++step) frame = leaper.leap(frame, 10 + 990 * random.uniform(), means);
    // Rounding each value to float32 moves it by up to 6e-8.
    for (int field = 0; field < frame.fields; ++field) EXPECT_NEAR(mean(frame.field(field)), means[field], 1e-7);
    for (Index cell = 0; cell < grid.cells(); ++cell) {
      const float a = frame.values[cell], b = frame.field(frame.fields - 1)[cell];
      ASSERT_TRUE(a > 0 && b > 0 && (frame.fields == 1 ? a : a + b) < 1) << trial << ": " << a << ", " << b;
    }
  }
}

TEST(Leaper, DoesNotDependOnTheComponentsNames) {
  Random random(2, 0);
  const Grid grid{.size = {24, 16, 1}};
  for (const Model& alloy : {model("{}"), model("{kind: binary}")}) {
    const Leaper leaper(network(), random_weights(alloy.fields(), 0.02, random), alloy, grid);
    const auto leap = [&](const Frame& from) { return leaper.leap(from, 100, mean_composition(from)); };
    const Frame start = random_frame(grid, alloy.fields(), random);
    EXPECT_GT(largest_difference(leap(start), start), 1e-2);
    for (const Relabelling& relabel : symmetries(alloy)) {
      EXPECT_LT(largest_difference(leap(relabel(start)), relabel(leap(start))), 1e-5);
    }
  }
}

TEST(Leaper, TreatsAWallAsAMirror) {
  Random random(3, 0);
  const Grid walled{.size = {12, 8, 1}, .boundary = {Boundary::no_flux, Boundary::periodic}},
      doubled{.size = {24, 8, 1}};
  const Model alloy = model("{kind: binary}");
  const Arrays weights = random_weights(1, 0.02, random);
  const Frame half = random_frame(walled, 1, random);
  Frame whole{doubled.size, 1, half.values};
  for (Index x = 11; x >= 0; --x) std::copy_n(&half.values[8 * x], 8, std::back_inserter(whole.values));

  Frame expected = Leaper(network(), weights, alloy, doubled).leap(whole, 100, mean_composition(whole));
  expected.values.resize(half.values.size());
  const std::vector<double> means{mean(expected.values)};
  EXPECT_LT(largest_difference(Leaper(network(), weights, alloy, walled).leap(half, 100, means), expected), 1e-6);
}

TEST(Symmetries, AreThoseOfTheEquations) {
  EXPECT_EQ(symmetries(model("{}")).size(), 6);
  EXPECT_EQ(symmetries(model("{chi: {AB: 3}}")).size(), 2);
  EXPECT_EQ(symmetries(model("{chi: {AB: 3}}")).back().source, (std::array{1, 0, 2}));
  EXPECT_EQ(symmetries(model("{kappa: {A: 2}, chi: {BC: 3}}")).back().source, (std::array{0, 2, 1}));
  EXPECT_EQ(symmetries(model("{mobility: {AB: 0.3}}")).size(), 2);
  EXPECT_EQ(symmetries(model("{mobility: {A: 1, B: 2, C: 1}}")).back().source, (std::array{2, 1, 0}));
  EXPECT_EQ(symmetries(model(wetting)).size(), 1);
  EXPECT_EQ(symmetries(model("{kind: binary, wells: [0.1, 0.7]}")).size(), 2);
  EXPECT_EQ(symmetries(model("{kind: binary, wells: [0.1, 0.7], mobility: {degenerate: 1}}")).size(), 1);
}

TEST(Augmentation, KeepsTheFreeEnergyAndMovesAllFramesAlike) {
  Random random(4, 0);
  const std::vector<const char*> physics{"{}", wetting, "{chi: {AC: 3}}", "{kind: binary, wells: [0.1, 0.7]}"};
  int changed = 0;
  for (int trial = 0; trial < 60; ++trial) {
    Chain chain{model(physics[trial % physics.size()]), random_grid(random)};
    if (trial % 3 == 0) chain.grid.size[1] = chain.grid.size[0];
    const Frame frame = random_frame(chain.grid, chain.physics.fields(), random);
    chain.frames = {frame, frame};
    augment(chain, random);
    const double energy = free_energy(chain.physics, chain.grid, frame.values);
    EXPECT_NEAR(free_energy(chain.physics, chain.grid, chain.frames[0].values), energy, 1e-5 * std::abs(energy));
    EXPECT_EQ(chain.frames[0].values, chain.frames[1].values);
    changed += static_cast<int>(chain.frames[0].values != frame.values);
  }
  EXPECT_GT(changed, 50);
}

TEST(Chains, StayWithinTheLeapsAndTheWindowAndFavourTheInterval) {
  Random random(5, 0);
  std::vector<double> times{0};
  while (times.size() < 200)
    times.push_back(times.back() + (random.below(30) == 0 ? 1500 : 5 * std::ceil(4 * random.uniform())));
  const NetworkSettings settings = network();
  TrainingSettings training;
  training.to = times[180];
  std::set<double> lengths;
  int near_interval = 0, count = 0;
  for (const Window& window : find_windows(times, settings, training)) {
    const std::vector<std::size_t> frames = draw_chain(times, window, settings, 3, random);
    ASSERT_TRUE(frames.size() >= 2 && frames.size() <= 4 && frames.front() == window.front() && frames.back() < 180);
    for (std::size_t i = 1; i < frames.size(); ++i) lengths.insert(times[frames[i]] - times[frames[i - 1]]);
    near_interval += static_cast<int>(std::abs(times[frames[1]] - times[frames[0]] - settings.interval) <= 10);
    ++count;
  }
  EXPECT_EQ(*lengths.begin(), settings.shortest);
  EXPECT_LE(*lengths.rbegin(), settings.longest);
  EXPECT_GT(*lengths.rbegin(), 2 * settings.interval);
  EXPECT_GT(near_interval, count / 3);
}

}  // namespace
}  // namespace phasecast::learn
