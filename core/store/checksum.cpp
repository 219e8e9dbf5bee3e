#include "core/store/checksum.hpp"

#include <cstring>

namespace phasecast {

std::uint64_t checksum(std::span<const std::byte> part, std::uint64_t offset) {
  std::uint32_t word = 0;
  std::uint64_t sum = 0, weight = 2 * (offset / sizeof word) + 1;
  for (std::size_t i = 0; i < part.size() / sizeof word; ++i, weight += 2) {
    std::memcpy(&word, &part[i * sizeof word], sizeof word);
    sum += word * weight;
  }
  return sum;
}

}  // namespace phasecast
