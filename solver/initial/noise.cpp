#include "solver/initial/noise.hpp"

namespace phasecast {
namespace {

/// Output number `count` of Steele, Lea and Flood's SplitMix64 generator.
std::uint64_t split_mix(std::uint64_t seed, std::uint64_t count) {
  std::uint64_t bits = seed + (count + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

}  // namespace

void add_noise(std::span<double> fields, const Grid& grid, const Block& block, double amplitude, std::int64_t seed) {
  auto value = fields.begin();
  for (std::uint64_t field = 0; value != fields.end(); ++field) {
    const std::uint64_t stream = split_mix(split_mix(0, seed), field);
    for_each_cell(block, [&](const Extents& cell) {
      const std::uint64_t bits = split_mix(stream, (cell[0] * grid.size[1] + cell[1]) * grid.size[2] + cell[2]);
      *value++ += amplitude * ((static_cast<double>(bits >> 12) + 0.5) * 0x1p-51 - 1);
    });
  }
}

}  // namespace phasecast
