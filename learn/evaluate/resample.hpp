#pragma once

#include <optional>

#include "core/geometry.hpp"

namespace phasecast::learn {

/// The same 2D box in cells `factor` times as wide, if those fill it.
std::optional<Grid> coarsened(const Grid& grid, double factor);

/// A 2D frame on another grid over the same box, by Lanczos's filter. It keeps neither means nor bounds exactly.
Frame resample(const Frame& frame, const Grid& from, const Grid& to);

}  // namespace phasecast::learn
