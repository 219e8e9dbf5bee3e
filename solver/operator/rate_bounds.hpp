#pragma once

#include <array>
#include <cmath>

#include "core/mpi/communicator.hpp"
#include "solver/grid/largest.hpp"
#include "solver/operator/decay_rates.hpp"
#include "solver/operator/linear_system.hpp"

namespace phasecast {

/// Gathers DecayRates cell by cell from the curvature H, the gradient energy K and the mobility M,
/// all in ReducedUnits.
///
/// With constant M the bulk bounds are the eigenvalues of M H. A variable M on a face meets the H
/// of cells on both sides, so there they are those of K^-1 H times the largest of M K anywhere.
template <int N, bool Variable>
class RateBounds {
 public:
  using Matrix32 = Symmetric<float, N>;

  RateBounds() = default;
  explicit RateBounds(const ReducedUnits& units)
      : kappa_(entries_of(units.kappa)), weight_(Variable ? inverse(kappa_) : entries_of(units.mobility)) {
    if constexpr (!Variable) note_mobility(weight_);
    gradient_.note(1e-6F);  // An alloy whose mobility vanishes everywhere still needs a time scale.
  }

  PHASECAST_POINTWISE void note_curvature(const Matrix32& curvature) {
    const Vector<float, 2> range = eigenvalues(weight_, curvature);
    negative_bulk_.note(larger(0.0F, -range[0]));
    bulk_.note(larger(0.0F, range[1]));
  }

  PHASECAST_POINTWISE void note_mobility(const Matrix32& mobility) {
    const Vector<float, 2> range = eigenvalues(mobility, kappa_);
    per_gradient_.note(1 / range[0]);
    gradient_.note(range[1]);
  }

  PHASECAST_POINTWISE void merge(const RateBounds& other) {
    negative_bulk_.merge(other.negative_bulk_);
    bulk_.merge(other.bulk_);
    per_gradient_.merge(other.per_gradient_);
    gradient_.merge(other.gradient_);
  }

  DecayRates over(const Communicator& ranks, int dimensions, const ReducedUnits& units) const {
    std::array most{negative_bulk_.value(), bulk_.value(), per_gradient_.value(), gradient_.value()};
    ranks.all_reduce(std::span<double>(most), MPI_MAX);
    const double bulk_rate = (Variable ? most[3] : 1) * units.rate;
    return {dimensions, {-most[0] * bulk_rate, most[1] * bulk_rate}, {units.rate / most[2], units.rate * most[3]}};
  }

 private:
  PHASECAST_POINTWISE static Matrix32 entries_of(const Symmetric<float, 2>& matrix) {
    return tabulate<2 * N - 1>([&](int entry) { return matrix[entry]; });
  }

  static Matrix32 inverse(const Matrix32& m) {
    if constexpr (N == 1) {
      return {1 / m[0]};
    } else {
      const float determinant = m[0] * m[2] - m[1] * m[1];
      return {m[2] / determinant, -m[1] / determinant, m[0] / determinant};
    }
  }

  /// The least and greatest eigenvalue of a b; they are real since a is positive semi-definite.
  PHASECAST_POINTWISE static Vector<float, 2> eigenvalues(const Matrix32& a, const Matrix32& b) {
    if constexpr (N == 1) {
      return {a[0] * b[0], a[0] * b[0]};
    } else {
      const float mean = (a[0] * b[0] + a[2] * b[2]) / 2 + a[1] * b[1];
      const float determinant = (a[0] * a[2] - a[1] * a[1]) * (b[0] * b[2] - b[1] * b[1]);
      const float spread = std::sqrt(std::abs(mean * mean - determinant));
      return {mean - spread, mean + spread};
    }
  }

  Matrix32 kappa_{};
  Matrix32 weight_{};
  Largest negative_bulk_;
  Largest bulk_;
  Largest per_gradient_;
  Largest gradient_;
};

}  // namespace phasecast
