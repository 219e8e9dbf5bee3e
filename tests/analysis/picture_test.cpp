#include "core/analysis/picture.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "tests/analysis/fields.hpp"

namespace phasecast::test {
namespace {

using testing::ElementsAre;

TEST(Picture, HasThePapersColoursWithYUp) {
  const Frame ternary{{1, 3, 1}, 2, {1, 0, 0, 0, 1, 0}}, binary{{2, 1, 1}, 1, {1.02F, -0.02F}};
  EXPECT_THAT(picture(ternary).rgb, ElementsAre(255, 0, 0, 0, 0, 255, 0, 255, 0));
  EXPECT_THAT(picture(binary).rgb, ElementsAre(0, 0, 255, 255, 255, 0));
  EXPECT_THAT(to_rgb(ternary), ElementsAre(0, 0, 1, 1, 0, 0, 0, 1, 0));
}

TEST(Picture, GivesBackItsCompositions) {
  std::mt19937 random = seeded(6);
  for (const int fields : {1, 2}) {
    const Frame frame = random_frame(random, {5, 3, 2}, fields, 0, 0.5F);
    EXPECT_THAT(from_rgb(to_rgb(frame), frame.size, fields).values,
                testing::Pointwise(testing::FloatNear(2e-7F), frame.values));
  }
}

TEST(Picture, ColourBlindPhasesDifferInLightnessAlone) {
  const auto lightness = [](const std::vector<float>& fractions) {
    const Colour colour = composition_colour(fractions, Palette::colour_blind);
    return 0.3 * colour[0] + 0.59 * colour[1] + 0.11 * colour[2];
  };
  EXPECT_GT(lightness({1, 0}) - lightness({0, 1}), 0.25);
  EXPECT_GT(lightness({0, 1}) - lightness({0, 0}), 0.25);
  EXPECT_GT(lightness({0}) - lightness({1}), 0.5);
}

TEST(Picture, DifferencesCountTheThirdComponentAndNeverHideNaN) {
  const Frame zero{{4, 1, 1}, 2, std::vector<float>(8)}, other{{4, 1, 1}, 2, {0, 0.05F, 0.1F, 0, 0, 0.05F, 0, NAN}};
  const std::vector<std::uint8_t> rgb = difference_picture(zero, other, 0.1F).rgb;
  EXPECT_THAT(std::span(rgb).first(3), ElementsAre(0, 0, 0));
  for (const int pixel : {3, 6, 9})
    EXPECT_THAT(std::span(rgb).subspan(pixel, 3), ElementsAre(255, 255, testing::Gt(150)));
}

TEST(Picture, SlicesAcrossEachAxis) {
  Frame frame{{2, 3, 2}, 1, std::vector<float>(12)};
  std::iota(frame.values.begin(), frame.values.end(), 0.0F);
  EXPECT_THAT(slice(frame, 0, 1).values, ElementsAre(6, 7, 8, 9, 10, 11));
  EXPECT_THAT(slice(frame, 1, 2).values, ElementsAre(4, 5, 10, 11));
  EXPECT_THAT(slice(frame, 2, 1).values, ElementsAre(1, 3, 5, 7, 9, 11));
}

}  // namespace
}  // namespace phasecast::test
