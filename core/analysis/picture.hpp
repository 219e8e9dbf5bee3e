#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/geometry.hpp"

namespace phasecast {

/// Red, green and blue, each from 0 to 1.
using Colour = std::array<float, 3>;

enum class Palette {
  paper,         ///< Ternary: green A, blue B, red C. Binary: blue A, yellow B.
  colour_blind,  ///< Ternary: yellow A, sky blue B, dark purple C. Binary: navy A, yellow B.
};

/// The colour of one cell's independent fractions: {A}, or {A, B}.
Colour composition_colour(std::span<const float> fractions, Palette palette = Palette::paper);

/// From black at 0 through red to pale yellow at 1 and beyond, rising in lightness.
Colour difference_colour(float share);

/// The paper's picture of a frame, which its networks see: [red, green, blue][x][y][z], clipped to [0, 1].
std::vector<float> to_rgb(const Frame& frame);

/// The compositions whose picture is nearest to `rgb`. They need not be valid: see `project`.
Frame from_rgb(std::span<const float> rgb, const Extents& size, int fields);

/// The 2D frame at `index` along `axis`, with the other two axes in order.
Frame slice(const Frame& frame, int axis, Index index);

struct Image {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> rgb;  ///< [row, from the top][column][channel]
};

// These have one pixel per cell, x to the right and y up. Of a 3D frame they show the middle slice in z.
Image picture(const Frame& frame, Palette palette = Palette::paper);

/// Each cell's largest absolute difference in any component, as difference_colour(difference / scale).
Image difference_picture(const Frame& first, const Frame& second, float scale);

/// The first takes a sixth of the time, for a sixth more bytes.
enum class Packing { quick, tight };

/// The bytes of a PNG file.
std::string encode_png(const Image& image, Packing packing = Packing::tight);

}  // namespace phasecast
