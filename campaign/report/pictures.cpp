#include "campaign/report/pictures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

namespace phasecast::campaign {
namespace {

constexpr int longest_side = 256;
constexpr int legend_pixels = 64;

std::string embed(const Image& image) { return data_address("image/png", small_png(image)); }

/// `colour` takes a pixel's place from the lower left corner, from 0 to 1 each way.
Image paint(int width, int height, const std::function<Colour(float x, float y)>& colour) {
  Image image{width, height, {}};
  const auto share = [](int index, int count) {
    return (static_cast<float>(index) + 0.5F) / static_cast<float>(count);
  };
  for (int row = height - 1; row >= 0; --row) {
    for (int column = 0; column < width; ++column) {
      for (const float channel : colour(share(column, width), share(row, height))) {
        image.rgb.push_back(static_cast<std::uint8_t>(std::lround(255 * std::clamp(channel, 0.0F, 1.0F))));
      }
    }
  }
  return image;
}

// The page clips a square to the triangle with A at the left, B at the right and C at the top.
Image composition_legend(int fields, Palette palette) {
  return paint(legend_pixels, fields == 1 ? 1 : legend_pixels, [&](float x, float y) {
    if (fields == 1) return composition_colour(std::array{x}, palette);
    const float b = std::clamp(x - y / 2, 0.0F, 1 - y);
    return composition_colour(std::array{1 - y - b, b}, palette);
  });
}

}  // namespace

std::string data_address(std::string_view media_type, std::string_view bytes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string address = fmt::format("data:{};base64,", media_type);
  for (std::size_t start = 0; start < bytes.size(); start += 3) {
    const std::string_view group = bytes.substr(start, 3);
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < group.size(); ++i)
      bits |= std::uint32_t{static_cast<std::uint8_t>(group[i])} << (16 - 8 * i);
    for (std::size_t i = 0; i < 4; ++i) address += i <= group.size() ? digits[bits >> (18 - 6 * i) & 63U] : '=';
  }
  return address;
}

std::string small_png(const Image& image) {
  const int stride = (std::max(image.width, image.height) + longest_side - 1) / longest_side;
  Image small{(image.width + stride - 1) / stride, (image.height + stride - 1) / stride, {}};
  for (Index row = 0; row < image.height; row += stride) {
    for (Index column = 0; column < image.width; column += stride) {
      for (Index channel = 0; channel < 3; ++channel) {
        small.rgb.push_back(image.rgb[3 * (row * image.width + column) + channel] & 0xFCU);
      }
    }
  }
  return encode_png(small);
}

Picture composition_picture(const Frame& frame) {
  return {embed(picture(frame, Palette::paper)), embed(picture(frame, Palette::colour_blind))};
}

Picture difference_map(const Frame& forecast, const Frame& truth, float scale) {
  return {embed(difference_picture(forecast, truth, scale))};
}

float difference_scale(const Frame& forecast, const Frame& truth) {
  float largest = 1e-6F;
  for (Index cell = 0; cell < volume(truth.size); ++cell) {
    float last_component = 0;
    for (int field = 0; field < truth.fields; ++field) {
      const float difference = forecast.field(field)[cell] - truth.field(field)[cell];
      last_component -= difference;
      if (std::isfinite(last_component)) largest = std::max({largest, std::abs(difference), std::abs(last_component)});
    }
  }
  const float decade = std::pow(10.0F, std::floor(std::log10(largest)));
  return decade * (largest <= decade ? 1.0F : largest <= 2 * decade ? 2.0F : largest <= 5 * decade ? 5.0F : 10.0F);
}

ColourBar composition_bar(int fields) {
  const Picture legend{embed(composition_legend(fields, Palette::paper)),
                       embed(composition_legend(fields, Palette::colour_blind))};
  return fields == 1 ? ColourBar{"Fraction of A", "bar", legend, {"0", "0.5", "1"}}
                     : ColourBar{"Composition", "triangle", legend, {"A", "B", "C"}};
}

ColourBar difference_bar(float scale) {
  return {"Largest difference in a fraction",
          "bar",
          {embed(paint(legend_pixels, 1, [](float x, float) { return difference_colour(x); }))},
          {"0", fmt::format("{:.2g}", scale / 2), fmt::format("{:.2g}", scale)}};
}

}  // namespace phasecast::campaign
