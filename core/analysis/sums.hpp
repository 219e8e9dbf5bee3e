#pragma once

#include <array>
#include <numeric>

#include "core/geometry.hpp"

namespace phasecast {

/// The sum of term(0) to term(count - 1). It vectorises, yet its order depends on `count` alone,
/// and not on the arrays' alignment or the width of the processor's vectors.
template <class T, class Term>
T lane_sum(Index count, const Term& term) {
  constexpr Index lanes = 128 / sizeof(T);
  std::array<T, lanes> sums{};
  Index start = 0;
  for (; start + lanes <= count; start += lanes) {
#pragma omp simd
    for (Index lane = 0; lane < lanes; ++lane) sums[lane] += term(start + lane);
  }
  for (Index lane = 0; lane < count - start; ++lane) sums[lane] += term(start + lane);
  return std::accumulate(sums.begin(), sums.end(), T{0});
}

}  // namespace phasecast
