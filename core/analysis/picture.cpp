#include "core/analysis/picture.hpp"

#include <algorithm>
#include <cmath>

namespace phasecast {
namespace {

/// The colours of pure A, B and C. A mixture's colour is their mean, weighted by its fractions.
using Corners = std::array<Colour, 3>;

Corners corners(std::size_t fields, Palette palette) {
  if (palette == Palette::paper) {
    return fields == 1 ? Corners{{{0, 0, 1}, {1, 1, 0}}} : Corners{{{0, 1, 0}, {0, 0, 1}, {1, 0, 0}}};
  }
  return fields == 1 ? Corners{{{0, 0.13F, 0.3F}, {1, 0.91F, 0.22F}}}
                     : Corners{{{1, 0.87F, 0.1F}, {0.2F, 0.65F, 0.95F}, {0.2F, 0, 0.2F}}};
}

float clipped(float value) { return value > 0 ? std::min(value, 1.0F) : 0; }  // NaN gives 0.

Colour mix(const Corners& pure, float a, float b) {
  Colour colour;
  for (int i = 0; i < 3; ++i) colour[i] = clipped(a * pure[0][i] + b * pure[1][i] + (1 - a - b) * pure[2][i]);
  return colour;
}

Colour cell_colour(const Frame& frame, const Corners& pure, Index cell) {
  const float a = frame.values[cell];
  return mix(pure, a, frame.fields == 1 ? 1 - a : frame.values[volume(frame.size) + cell]);
}

template <class ColourOfCell>
Image paint(const Extents& size, const ColourOfCell& colour_of) {
  Image image{static_cast<int>(size[0]), static_cast<int>(size[1]), std::vector<std::uint8_t>(3 * size[0] * size[1])};
  std::uint8_t* pixel = image.rgb.data();
  for (Index y = size[1] - 1; y >= 0; --y) {
    for (Index x = 0; x < size[0]; ++x) {
      for (const float channel : colour_of((x * size[1] + y) * size[2] + size[2] / 2)) {
        *pixel++ = static_cast<std::uint8_t>(std::nearbyint(255 * channel));
      }
    }
  }
  return image;
}

}  // namespace

Colour composition_colour(std::span<const float> fractions, Palette palette) {
  return mix(corners(fractions.size(), palette), fractions[0], fractions.size() == 1 ? 1 - fractions[0] : fractions[1]);
}

Colour difference_colour(float share) {
  const float level = share < 1 ? 2.7F * share : 2.7F;  // NaN shows as the largest difference.
  return {clipped(level), clipped(level - 1), clipped(level - 2)};
}

std::vector<float> to_rgb(const Frame& frame) {
  const Index cells = volume(frame.size);
  const Corners pure = corners(frame.fields, Palette::paper);
  std::vector<float> rgb(3 * cells);
  for (Index cell = 0; cell < cells; ++cell) {
    const Colour colour = cell_colour(frame, pure, cell);
    for (int channel = 0; channel < 3; ++channel) rgb[channel * cells + cell] = colour[channel];
  }
  return rgb;
}

Frame from_rgb(std::span<const float> rgb, const Extents& size, int fields) {
  const Index cells = volume(size);
  Frame frame{size, fields, std::vector<float>(fields * cells)};
  for (Index cell = 0; cell < cells; ++cell) {
    const float red = rgb[cell], green = rgb[cells + cell], blue = rgb[2 * cells + cell];
    if (fields == 1) {
      frame.values[cell] = (2 - red - green + blue) / 3;
    } else {
      const float missing = (1 - red - green - blue) / 3;
      frame.values[cell] = green + missing;
      frame.values[cells + cell] = blue + missing;
    }
  }
  return frame;
}

Frame slice(const Frame& frame, int axis, Index index) {
  const Extents strides{frame.size[1] * frame.size[2], frame.size[2], 1};
  const int across = axis == 0 ? 1 : 0, up = axis == 2 ? 1 : 2;
  Frame plane{{frame.size[across], frame.size[up], 1}, frame.fields, {}};
  plane.values.reserve(frame.fields * volume(plane.size));
  for (int field = 0; field < frame.fields; ++field) {
    const float* origin = frame.field(field).data() + index * strides[axis];
    for (Index i = 0; i < plane.size[0]; ++i) {
      for (Index j = 0; j < plane.size[1]; ++j) plane.values.push_back(origin[i * strides[across] + j * strides[up]]);
    }
  }
  return plane;
}

Image picture(const Frame& frame, Palette palette) {
  const Corners pure = corners(frame.fields, palette);
  return paint(frame.size, [&](Index cell) { return cell_colour(frame, pure, cell); });
}

Image difference_picture(const Frame& first, const Frame& second, float scale) {
  return paint(first.size, [&](Index cell) {
    const float a = first.field(0)[cell] - second.field(0)[cell];
    const float b = first.fields == 1 ? 0 : first.field(1)[cell] - second.field(1)[cell];
    const float largest = std::max({std::abs(a + b), std::abs(a), std::abs(b)});
    return difference_colour(largest == 0 ? 0 : largest / scale);
  });
}

}  // namespace phasecast
