#pragma once

#include "core/physics/dual.hpp"
#include "solver/operator/linear_system.hpp"
#include "solver/operator/rate_bounds.hpp"
#include "solver/operator/stencil.hpp"

namespace phasecast {

/// A model's work at one cell, in the two sweeps of a rate. It is a small value, which each thread copies.
template <class Energy, class Mobile>
struct CellOperator {
  static constexpr int n = Energy::fields;
  static constexpr int entries = 2 * n - 1;
  /// The first sweep hands the second the potentials, then any variable mobility.
  static constexpr int intermediates = n + (Mobile::constant ? 0 : entries);
  using Bounds = RateBounds<n, !Mobile::constant>;

  Energy energy;
  Mobile mobility;
  double per_area;
  Symmetric<double, n> minus_kappa;
  ReducedUnits units;

  CellOperator(const Model& model, double spacing)
      : energy(std::get<Energy>(model.free_energy)),
        mobility(std::get<Mobile>(model.mobility)),
        per_area(1 / (spacing * spacing)),
        minus_kappa(symmetric<double>(energy.gradient_energy(), -per_area)),
        units(ReducedUnits::of(model, spacing)) {}

  /// Passes each intermediate to keep(array, value).
  template <int Dim, class Keep>
  PHASECAST_POINTWISE void potentials(const Vector<Star<double, Dim>, n>& c, const Keep& keep) const {
    const auto here = tabulate<n>([&](int f) { return c[f].centre; });
    const auto mu = chemical_potential(energy.potential(here), minus_kappa, c);
    PHASECAST_UNROLL
    for (int f = 0; f < n; ++f) keep(f, mu[f]);
    if constexpr (!Mobile::constant) {
      const auto matrix = symmetric<double>(mobility.matrix(here));
      PHASECAST_UNROLL
      for (int entry = 0; entry < entries; ++entry) keep(n + entry, matrix[entry]);
    }
  }

  /// base + scale F, from star(array) of the intermediates.
  template <class StarOf>
  PHASECAST_POINTWISE Vector<double, n> add_rate(const Vector<double, n>& base, double scale,
                                                 const StarOf& star) const {
    if constexpr (Mobile::constant) {
      return add_divergence(base, symmetric<double>(mobility.matrix(Vector<double, n>{}), scale * per_area),
                            tabulate<n>(star));
    } else {
      return add_divergence(base, scale * per_area / 2, tabulate<entries>([&](int entry) { return star(n + entry); }),
                            tabulate<n>(star));
    }
  }

  /// Adds the cell to `bounds`, and passes each of its coefficients to keep(array of a LinearSystem, value).
  template <class Keep>
  PHASECAST_POINTWISE void coefficients(const Vector<double, n>& c, Bounds& bounds, const Keep& keep) const {
    constexpr LinearSystem system{n, !Mobile::constant};
    const auto keep_all = [&](int first, const Symmetric<float, n>& matrix) {
      PHASECAST_UNROLL
      for (int entry = 0; entry < entries; ++entry) keep(first + entry, matrix[entry]);
      return matrix;
    };
    bounds.note_curvature(keep_all(system.curvature(), symmetric<float>(curvature(energy, c), units.per_curvature)));
    if constexpr (!Mobile::constant) {
      bounds.note_mobility(keep_all(system.mobility(), symmetric<float>(mobility.matrix(c), units.per_mobility)));
    }
  }
};

}  // namespace phasecast
