#include "campaign/plan/sweep.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include "campaign/plan/tag.hpp"
#include "core/config/load.hpp"
#include "tests/support/errors.hpp"

namespace phasecast::campaign {
namespace {

using test::refuses;
using testing::ElementsAre;

std::vector<Variant> swept(const std::string& sweep) { return expand({}, parse_settings(sweep, "sweep.yaml")); }

std::vector<std::string> described(const std::string& sweep) {
  std::vector<std::string> texts;
  for (const Variant& variant : swept(sweep)) texts.push_back(Tag{"", "", variant.choices}.settings());
  return texts;
}

TEST(Sweep, ZipsCrossesAndExcludes) {
  EXPECT_THAT(described("{zip: {a: [1, 1, 2], b: [3, 4, 4]}, c: [x, y], exclude: [{a: 1, c: y}, {b: 3}]}"),
              ElementsAre("a=1; b=4; c=x", "a=2; b=4; c=x", "a=2; b=4; c=y"));
  EXPECT_EQ(swept("zip: [{a: [1, 2], b: [3, 4]}, {c: [1, 2, 3], d: [4, 5, 6]}]").size(), 6);
}

TEST(Sweep, SamplesFillEveryStratumOfEveryKey) {
  for (const std::string method : {"sobol", "latin_hypercube"}) {
    for (int seed = 0; seed < 20; ++seed) {
      std::set<double> linear, logarithmic, whole;
      for (const Variant& variant : swept("sample: {method: " + method + ", seed: " + std::to_string(seed) +
                                          ", count: 16, over: {a: [-8, 8], b: {from: 1, to: 65536, log: true}, c: "
                                          "{from: 1, to: 16, whole: true}}}")) {
        linear.insert(std::floor(variant.settings["a"].number({-8, 8})));
        logarithmic.insert(std::floor(std::log2(variant.settings["b"].number({1, 65536}))));
        whole.insert(static_cast<double>(variant.settings["c"].integer({1, 16})));
      }
      EXPECT_THAT((std::array{linear.size(), logarithmic.size(), whole.size()}), ElementsAre(16, 16, 16))
          << method << seed;
    }
  }
}

TEST(Sweep, ALargerSobolSampleKeepsTheSmallerOnesPoints) {
  std::vector<std::string> more = described("sample: {count: 20, over: {a: [0, 1], b: {simplex: 0.1}}}");
  more.resize(7);
  EXPECT_EQ(more, described("sample: {count: 7, over: {a: [0, 1], b: {simplex: 0.1}}}"));
}

TEST(Sweep, SimplexSamplesAreUniformWithinTheirMargin) {
  std::array<int, 3> corners{};  // Each of the three is a quarter of the triangle.
  for (const Variant& variant : swept("sample: {count: 1024, over: {c: {simplex: 0.1}}}")) {
    const double a = variant.settings["c"]["A"].number(), b = variant.settings["c"]["B"].number();
    const std::array fractions{a, b, 1 - a - b};
    for (std::size_t i = 0; i < 3; ++i) {
      EXPECT_GT(fractions[i], 0.1 - 1e-6);
      corners[i] += fractions[i] > 0.45 ? 1 : 0;
    }
  }
  for (const int count : corners) EXPECT_NEAR(count, 256, 10);
}

TEST(Sweep, RefusesWhatItCannotMean) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {"zip: {a: [1, 2], b: [3]}", "zipped with the 2 of a"},
      {"zip: {a: [1, 1], b: [3, 3]}", "repeats"},
      {"{a: [1], zip: {a: [2]}}", "swept twice"},
      {"{a: [1], exclude: {a: 2}}", "not among the swept values"},
      {"{a: [1], exclude: {b: 1}}", "does not sweep"},
      {"{a: [1], exclude: {a: 1}}", "leaves nothing"},
      {"sample: {over: {a: [0, 1]}}", "sample.count"},
      {"sample: {count: 2}", "sample.over"},
      {"sample: {count: 2, over: {a: [1, 0]}}", "must be above 1"},
      {"sample: {count: 2, over: {a: {from: 0, to: 1, log: true}}}", "must be above 0"},
      {"sample: {count: 2, over: {a: {simplex: 0.4}}}", "at most 0.33"},
      {"{a: [1, 2, 3], sample: {count: 90000, over: {b: [0, 1]}}}", "the limit is"},
  };
  for (const auto& fault : faults) EXPECT_THAT([&] { swept(fault.first); }, refuses(fault.second)) << fault.first;
}

}  // namespace
}  // namespace phasecast::campaign
