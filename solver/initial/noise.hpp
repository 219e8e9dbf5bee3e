#pragma once

#include <cstdint>
#include <span>

#include "core/geometry.hpp"

namespace phasecast {

/// Adds uniform noise in (-amplitude, amplitude) to a block's fields. A cell's noise is a function
/// of the seed, the field and its global index, so it does not depend on the partition.
void add_noise(std::span<double> fields, const Grid& grid, const Block& block, double amplitude, std::int64_t seed);

}  // namespace phasecast
