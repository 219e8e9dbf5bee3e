#pragma once

#include <string>
#include <string_view>

#include "campaign/report/content.hpp"
#include "core/analysis/picture.hpp"

namespace phasecast::campaign {

/// Bytes as an address that a page can hold.
std::string data_address(std::string_view media_type, std::string_view bytes);

/// A PNG small enough to embed by the hundred: at most 256 pixels a side, with 64 levels a channel.
std::string small_png(const Image& image);

Picture composition_picture(const Frame& frame);
Picture difference_map(const Frame& forecast, const Frame& truth, float scale);

/// The least of 1, 2 and 5 times a power of ten that no finite difference in any component exceeds.
float difference_scale(const Frame& forecast, const Frame& truth);

ColourBar composition_bar(int fields);
ColourBar difference_bar(float scale);

}  // namespace phasecast::campaign
