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
  Random(std::uint64_t seed, std::uint64_t stream) {
    std::seed_seq words{seed, seed >> 32, stream, stream >> 32};
    engine_.seed(words);
  }

  std::uint64_t below(std::uint64_t bound) { return engine_() % bound; }

  /// In [0, 1).
  double uniform() { return static_cast<double>(engine_() >> 11) * 0x1p-53; }

  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

 private:
  std::mt19937_64 engine_;  // NOLINT(bugprone-random-generator-seed): the constructor seeds it.
};

}  // namespace phasecast::learn
