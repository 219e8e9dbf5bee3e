#pragma once

// The discrete operator at one cell, for any number type: double for rates, vectors of floats for
// stages and Duals for Jacobians. Spacing is folded into the coefficients. Opposite neighbours are
// always added first, so a ghost cell computed beyond a wall equals its mirror image bit for bit.

#include "core/geometry.hpp"
#include "core/physics/pointwise.hpp"

namespace phasecast {

/// A cell and its two neighbours along each axis.
template <class T, int Dim>
struct Star {
  T centre;
  Vector<T, Dim> before;
  Vector<T, Dim> after;
};

/// A symmetric matrix of one or two fields, whose entry (f, g) is at [f + g].
template <class T, int N>
using Symmetric = Vector<T, 2 * N - 1>;

template <class T, class From, int N>
PHASECAST_POINTWISE Symmetric<T, N> symmetric(const Matrix<From, N>& matrix, double scale = 1) {
  return tabulate<2 * N - 1>([&](int entry) { return static_cast<T>(scale * matrix[entry / 2][(entry + 1) / 2]); });
}

/// base + matrix * vector
template <class T, int N>
PHASECAST_POINTWISE Vector<T, N> add_product(Vector<T, N> base, const Symmetric<T, N>& matrix,
                                             const Vector<T, N>& vector) {
  PHASECAST_UNROLL
  for (int f = 0; f < N; ++f) {
    PHASECAST_UNROLL
    for (int g = 0; g < N; ++g) base[f] = multiply_add(matrix[f + g], vector[g], base[f]);
  }
  return base;
}

/// matrix * vector
template <class T, int N>
PHASECAST_POINTWISE Vector<T, N> product(const Symmetric<T, N>& matrix, const Vector<T, N>& vector) {
  return tabulate<N>([&](int f) {
    if constexpr (N == 1) {
      return matrix[0] * vector[0];
    } else {
      return multiply_add(matrix[f + 1], vector[1], matrix[f] * vector[0]);
    }
  });
}

template <class T, int Dim, int N>
PHASECAST_POINTWISE Vector<T, N> laplacian(const Vector<Star<T, Dim>, N>& stars) {
  return tabulate<N>([&](int f) {
    T sum = stars[f].before[0] + stars[f].after[0];
    PHASECAST_UNROLL
    for (int axis = 1; axis < Dim; ++axis) sum = sum + (stars[f].before[axis] + stars[f].after[axis]);
    return multiply_add(T(-2 * Dim), stars[f].centre, sum);
  });
}

/// mu = bulk - K lap c
template <class T, int Dim, int N>
PHASECAST_POINTWISE Vector<T, N> chemical_potential(const Vector<T, N>& bulk, const Symmetric<T, N>& minus_kappa,
                                                    const Vector<Star<T, Dim>, N>& c) {
  return add_product(bulk, minus_kappa, laplacian(c));
}

/// base + div(M grad mu) for a constant mobility.
template <class T, int Dim, int N>
PHASECAST_POINTWISE Vector<T, N> add_divergence(const Vector<T, N>& base, const Symmetric<T, N>& mobility,
                                                const Vector<Star<T, Dim>, N>& mu) {
  return add_product(base, mobility, laplacian(mu));
}

/// base + scale div(M grad mu), from fluxes through faces, each with the mean mobility of its two cells.
template <class T, int Dim, int N>
PHASECAST_POINTWISE Vector<T, N> add_divergence(Vector<T, N> base, const T& half_scale,
                                                const Symmetric<Star<T, Dim>, N>& mobility,
                                                const Vector<Star<T, Dim>, N>& mu) {
  const auto inflow = [&](const auto& neighbour) {
    return product(tabulate<2 * N - 1>([&](int entry) { return mobility[entry].centre + neighbour(mobility[entry]); }),
                   tabulate<N>([&](int f) { return neighbour(mu[f]) - mu[f].centre; }));
  };
  PHASECAST_UNROLL
  for (int axis = 0; axis < Dim; ++axis) {
    const Vector<T, N> before = inflow([&](const Star<T, Dim>& star) { return star.before[axis]; });
    const Vector<T, N> after = inflow([&](const Star<T, Dim>& star) { return star.after[axis]; });
    PHASECAST_UNROLL
    for (int f = 0; f < N; ++f) base[f] = multiply_add(half_scale, before[f] + after[f], base[f]);
  }
  return base;
}

/// The star at `centre`, given its neighbours in the slices before and after. Axis 0 runs along the row.
template <int Dim>
PHASECAST_POINTWISE Star<double, Dim> star_at(const double* before, const double* centre, const double* after,
                                              Index row_stride) {
  if constexpr (Dim == 2) {
    return {*centre, {centre[-1], *before}, {centre[1], *after}};
  } else {
    return {*centre, {centre[-1], *before, centre[-row_stride]}, {centre[1], *after, centre[row_stride]}};
  }
}

}  // namespace phasecast
