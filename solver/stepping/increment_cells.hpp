#pragma once

// The adaptive method's work at one cell. `packed` is the cell's offset among the owned cells alone,
// and `padded` that in arrays with ghosts.

#include "solver/grid/cells.hpp"
#include "solver/grid/largest.hpp"
#include "solver/stepping/multistep.hpp"

namespace phasecast {

// Adding this to a composition leaves it in the low bits, in units of 2^-40. Sums of those bit
// patterns wrap around, but the difference of two such sums is exact.
inline constexpr double fixed_point_shift = 6144;
inline constexpr double fixed_point_unit = 0x1p-40;

PHASECAST_POINTWISE std::uint64_t fixed_point(double value) {
  return same_bits<std::uint64_t>(value + fixed_point_shift);
}

/// One field's solution and increments, with an Extrapolation's weights.
struct Polynomial {
  double* solution;
  Vector<const float*, most_history> increments;
  Vector<float, most_history> value_weights;
  Vector<float, most_history> slope_weights;
  double pending;
  double drift;

  PHASECAST_POINTWISE double newest(Index packed) const {
    return solution[packed] + multiply_add<double>(pending, increments[0][packed], -drift);
  }

  PHASECAST_POINTWISE float sum(const Vector<float, most_history>& weights, Index packed) const {
    float total = 0;
    PHASECAST_UNROLL
    for (int age = most_history - 1; age >= 0; --age) {
      total = multiply_add(weights[age], increments[age][packed], total);
    }
    return total;
  }

  PHASECAST_POINTWISE double value(Index packed) const { return newest(packed) + sum(value_weights, packed); }
};

/// Writes one field's prediction, and `scale` times its slope to `right`. The oldest increment is lost.
struct Predictor {
  Polynomial past;
  float* next;
  double* predicted;
  float* right;
  float scale;

  PHASECAST_POINTWISE void operator()(Index packed, Index padded) const {
    const double newest = past.newest(packed);
    const float change = past.sum(past.value_weights, packed), slope = past.sum(past.slope_weights, packed);
    past.solution[packed] = newest;
    next[packed] = change;
    predicted[padded] = newest + change;
    right[padded] = scale * slope;
  }
};

struct CorrectionSums {
  static constexpr float squares_per_unit = 2048;
  /// Corrections beyond this many units count as this many in the squares.
  static constexpr double most_units = 1000;

  Vector<std::uint64_t, 2> mass{};
  double squares = 0;  ///< Of whole numbers, so exact until far beyond any step that is accepted.
  Largest largest;
  Largest relative;
  Largest amplitude;

  PHASECAST_POINTWISE void merge(const CorrectionSums& other) {
    mass = {mass[0] + other.mass[0], mass[1] + other.mass[1]};
    squares += other.squares;
    largest.merge(other.largest);
    relative.merge(other.relative);
    amplitude.merge(other.amplitude);
  }
};

/// Completes the predicted increment with `scale` times the last iterate, and measures that.
struct Corrector {
  Cells<double> solution;
  Cells<float> next;
  Cells<float> iterate;
  Vector<double, 2> middle;
  float scale;
  float per_unit;

  /// The caller adds `squares` to the sums' after some cells, since integers add faster.
  template <int N, bool Fractions>
  PHASECAST_POINTWISE void apply(Index packed, Index padded, CorrectionSums& sums, std::int64_t& squares) const {
    constexpr auto most_square =
        static_cast<float>(CorrectionSums::most_units * CorrectionSums::most_units * CorrectionSums::squares_per_unit);
    const auto change = tabulate<N>([&](int f) { return scale * iterate[f][padded]; });
    const auto c = tabulate<N>([&](int f) { return solution[f][packed] + (next[f][packed] += change[f]); });
    PHASECAST_UNROLL
    for (int f = 0; f < N; ++f) {
      const float square = multiply_add(change[f] * per_unit, change[f] * per_unit, 0.5F);
      squares += static_cast<std::int32_t>(square < most_square ? square : most_square);
      sums.mass[f] += fixed_point(c[f]);
      sums.largest.note(change[f]);
      sums.amplitude.note(static_cast<float>(c[f] - middle[f]));
    }
    if constexpr (Fractions) note_relative(sums.relative, c, change);
  }

  template <int N>
  PHASECAST_POINTWISE static void note_relative(Largest& largest, const Vector<double, N>& c,
                                                const Vector<float, N>& change) {
    double last = 1;
    float last_change = 0;
    // A fraction that is not positive gives infinity or NaN.
    const auto note = [&](float by, double fraction) { largest.note(by / larger(static_cast<float>(fraction), 0.0F)); };
    PHASECAST_UNROLL
    for (int f = 0; f < N; ++f) {
      note(change[f], c[f]);
      last -= c[f];
      last_change += change[f];
    }
    note(last_change, last);
  }
};

}  // namespace phasecast
