#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/geometry.hpp"
#include "core/store/runs.hpp"

namespace phasecast {

/// The sum of word(i) (2 i + 1) over 32-bit words, modulo 2^64, for the part of an array that starts at byte
/// `offset`. Any one changed word changes it, and the sums of an array's parts add up to that of the whole.
std::uint64_t checksum(std::span<const std::byte> part, std::uint64_t offset = 0);

/// A block's share of the checksum of arrays stored as [array][x][y][z] on a grid of this size.
template <class T>
std::uint64_t block_checksum(std::span<const T> values, const Extents& size, const Block& block) {
  std::uint64_t sum = 0;
  const Index arrays = std::ssize(values) / block.cells();
  for_each_run({arrays, size[0], size[1], size[2]}, Box::of(arrays, block),
               [&](Index local, Index global, Index count) {
                 sum += checksum(std::as_bytes(values.subspan(local, count)), global * sizeof(T));
               });
  return sum;
}

}  // namespace phasecast
