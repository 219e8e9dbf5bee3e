#pragma once

#include "solver/grid/cells.hpp"
#include "solver/operator/linear_system.hpp"
#include "solver/stepping/chebyshev.hpp"

namespace phasecast {

/// One Chebyshev stage of a trajectory's linear solve (I - gamma J) x = r:
///
///   older = x + momentum (x - older) + weight S (r - x + gamma J x)
///
/// where S adds `smoothing` times a cell's two neighbours to it, along each axis in turn.
/// The first stage takes both iterates to be zero, and sets `x` to that. All is in ReducedUnits.
struct Stage {
  static constexpr Index reach = 3;

  Cells<float> system;  ///< A LinearSystem.
  Cells<float> x;
  Cells<float> older;
  bool first;
  float momentum;
  float weight;
  float smoothing;
  float gamma;
  Symmetric<float, 2> kappa;
  Symmetric<float, 2> mobility;  ///< If constant.

  /// What a plan's stages have in common.
  static Stage common(const ChebyshevPlan& plan, double gamma, const ReducedUnits& units, Cells<float> system) {
    Stage stage{};
    stage.system = system;
    stage.smoothing = static_cast<float>(plan.smoothing);
    stage.gamma = static_cast<float>(gamma * units.rate);
    stage.kappa = units.kappa;
    stage.mobility = units.mobility;
    return stage;
  }

  // The arithmetic of one cell, or of a vector of them. Stars list the slices' axis first and the columns' last.

  template <class T, int Dim, int N>
  PHASECAST_POINTWISE Vector<T, N> potentials(const Symmetric<T, N>& curvature,
                                              const Vector<Star<T, Dim>, N>& stars) const {
    return chemical_potential(product(curvature, tabulate<N>([&](int f) { return stars[f].centre; })),
                              tabulate<2 * N - 1>([&](int entry) { return T(-kappa[entry]); }), stars);
  }

  /// base + gamma div(M grad mu). Only a variable mobility calls star_of(its entry).
  template <bool Variable, class T, int Dim, int N, class StarOf>
  PHASECAST_POINTWISE Vector<T, N> add_flux(const Vector<T, N>& base, const Vector<Star<T, Dim>, N>& mu,
                                            const StarOf& star_of) const {
    if constexpr (Variable) {
      return add_divergence(base, T(gamma / 2), tabulate<2 * N - 1>(star_of), mu);
    } else {
      return add_divergence(base, tabulate<2 * N - 1>([&](int entry) { return T(gamma * mobility[entry]); }), mu);
    }
  }

  /// Along one axis: first the slices', last the columns'.
  template <class T>
  PHASECAST_POINTWISE T smooth(const T& before, const T& centre, const T& after) const {
    return multiply_add(T(smoothing), before + after, centre);
  }

  template <class T>
  PHASECAST_POINTWISE T coast(const T& latest, const T& earlier) const {
    return multiply_add(T(momentum), latest - earlier, latest);
  }

  template <class T>
  PHASECAST_POINTWISE T next_iterate(const T& coasted, const T& smoothed) const {
    return multiply_add(T(weight), smoothed, coasted);
  }
};

/// Applies a stage to a tile whose columns start and end on lines. It needs `reach` valid cells
/// around those that are to come out valid; the others come out as rubbish that harms nothing.
using StageKernel = void (*)(const Stage& stage, const Layout& layout, const Box& tile, float* scratch);

StageKernel stage_kernel(const LinearSystem& system, int dimensions);

/// The floats of scratch that a kernel needs for tiles up to this size.
constexpr Index stage_scratch(int fields, Index tile_rows, Index tile_columns) {
  return fields * (5 * (tile_rows + 4) + 4) * (tile_columns + 4 * line);
}

}  // namespace phasecast
