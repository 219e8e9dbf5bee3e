#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <random>

namespace phasecast::learn {

/// Random numbers that depend on a seed and a stream alone. The standard fixes the engine's output,
/// but not that of its distributions.
class Random {
 public:
  Random(std::uint64_t seed, std::uint64_t stream) : engine_(seeded({seed, seed >> 32, stream, stream >> 32})) {}

  std::uint64_t below(std::uint64_t bound) { return engine_() % bound; }

  /// In [0, 1).
  double uniform() { return static_cast<double>(engine_() >> 11) * 0x1p-53; }

  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

 private:
  static std::mt19937_64 seeded(std::seed_seq words) { return std::mt19937_64(words); }

  std::mt19937_64 engine_;
};

}  // namespace phasecast::learn
