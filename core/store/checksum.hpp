#pragma once

#include <cstdint>
#include <span>

#include "core/geometry.hpp"

namespace phasecast {

/// A block's share of the checksum of arrays stored as [array][x][y][z] on a grid of this size.
/// The checksum is the sum of word(i) (2 i + 1) over all 32-bit words, modulo 2^64. Any one changed word
/// changes it, and the shares of the blocks of any partition add up to it.
std::uint64_t checksum(std::span<const float> values, const Extents& size, const Block& block);
std::uint64_t checksum(std::span<const double> values, const Extents& size, const Block& block);

}  // namespace phasecast
