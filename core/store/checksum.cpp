#include "core/store/checksum.hpp"

#include <cstring>

#include "core/store/runs.hpp"

namespace phasecast {
namespace {

template <class T>
std::uint64_t block_checksum(std::span<const T> values, const Extents& size, const Block& block) {
  constexpr std::uint64_t word_bytes = 4, words = sizeof(T) / word_bytes;
  std::uint64_t sum = 0;
  for_each_run(std::ssize(values) / block.cells(), size, block, [&](Index local, Index global, Index count) {
    const auto* bytes = reinterpret_cast<const char*>(values.data() + local);
    std::uint64_t run_sum = 0, weight = 2 * words * global + 1;
    for (std::uint64_t i = 0; i < words * count; ++i, weight += 2) {
      std::uint32_t word = 0;
      std::memcpy(&word, bytes + word_bytes * i, word_bytes);
      run_sum += word * weight;
    }
    sum += run_sum;
  });
  return sum;
}

}  // namespace

std::uint64_t checksum(std::span<const float> values, const Extents& size, const Block& block) {
  return block_checksum(values, size, block);
}

std::uint64_t checksum(std::span<const double> values, const Extents& size, const Block& block) {
  return block_checksum(values, size, block);
}

}  // namespace phasecast
