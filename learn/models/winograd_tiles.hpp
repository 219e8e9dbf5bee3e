#pragma once

// The arithmetic of Winograd's convolution on vectors of channels.

#include <cstring>

#include "core/geometry.hpp"

namespace phasecast::learn::winograd {

#if defined(__AVX512F__)
inline constexpr int lanes = 16;
#elif defined(__AVX2__)
inline constexpr int lanes = 8;
#else
inline constexpr int lanes = 4;
#endif

using Lanes = float __attribute__((vector_size(lanes * sizeof(float))));

inline Lanes load(const float* from) {
  Lanes values;
  std::memcpy(&values, from, sizeof values);
  return values;
}

inline void store(float* to, Lanes values) { std::memcpy(to, &values, sizeof values); }

template <int Rows, int Columns>
struct Transform {
  static constexpr int rows = Rows, columns = Columns;
  float at[Rows][Columns];

  constexpr Transform<Columns, Rows> transposed() const {
    Transform<Columns, Rows> result{};
    for (int i = 0; i < Rows * Columns; ++i) result.at[i % Columns][i / Columns] = at[i / Columns][i % Columns];
    return result;
  }
};

// Interpolation at 0, +-p, +-q and infinity. Points near 1 in size keep rounding errors small.
inline constexpr float p = 0.625, q = 1.5, pp = p * p, qq = q * q;
inline constexpr float at_p = 1 / (2 * pp * (pp - qq)), at_q = 1 / (2 * qq * (qq - pp));

inline constexpr Transform<6, 6> image_transform{{{pp * qq, 0, -pp - qq, 0, 1, 0},
                                                  {0, -p * qq, -qq, p, 1, 0},
                                                  {0, p * qq, -qq, -p, 1, 0},
                                                  {0, -q * pp, -pp, q, 1, 0},
                                                  {0, q * pp, -pp, -q, 1, 0},
                                                  {0, pp * qq, 0, -pp - qq, 0, 1}}};
inline constexpr Transform<6, 3> filter_transform{{{1 / (pp * qq), 0, 0},
                                                   {at_p, at_p * p, at_p * pp},
                                                   {at_p, -at_p * p, at_p * pp},
                                                   {at_q, at_q * q, at_q * qq},
                                                   {at_q, -at_q * q, at_q * qq},
                                                   {0, 0, 1}}};
inline constexpr Transform<4, 6> output_transform{
    {{1, 1, 1, 1, 1, 0}, {0, p, -p, q, -q, 0}, {0, pp, pp, qq, qq, 0}, {0, p * pp, -p * pp, q * qq, -q * qq, 1}}};

/// A row of a transform times a vector. Once unrolled, its zeros cost nothing.
template <int N>
[[gnu::always_inline]] inline Lanes weighted_sum(const float (&factors)[N], const Lanes (&terms)[N]) {
  Lanes sum = -Lanes{};  // Adding to -0 changes nothing, so the compiler may drop it.
#pragma GCC unroll 6
  for (int k = 0; k < N; ++k) {
    if (factors[k] != 0) sum += factors[k] * terms[k];
  }
  return sum;
}

/// Calls put(i, j, value) for each element of T X T', where X(i, j) is get(i, j).
template <auto T, class Get, class Put>
[[gnu::always_inline]] inline void transform(const Get& get, const Put& put) {
  Lanes half[T.rows][T.columns];
#pragma GCC unroll 6
  for (int j = 0; j < T.columns; ++j) {
    Lanes column[T.columns];
#pragma GCC unroll 6
    for (int i = 0; i < T.columns; ++i) column[i] = get(i, j);
#pragma GCC unroll 6
    for (int i = 0; i < T.rows; ++i) half[i][j] = weighted_sum(T.at[i], column);
  }
#pragma GCC unroll 6
  for (int i = 0; i < T.rows; ++i) {
#pragma GCC unroll 6
    for (int j = 0; j < T.rows; ++j) put(i, j, weighted_sum(T.at[j], half[i]));
  }
}

/// Matrix products are made a panel of columns and a strip of rows at a time, whose sums stay in registers.
inline constexpr Index panel = Index{2} * lanes, strip = lanes / 2;

/// C = A B, or C += A B. B and C are dense and a panel wide, and `rows` is rounded up to whole strips.
inline void multiply(const float* a, Index row_step, Index depth_step, const float* b, float* c, Index rows,
                     Index depth, bool add) {
  for (Index row = 0; row < rows; row += strip, a += strip * row_step, c += strip * panel) {
    Lanes sums[2 * strip] = {};
    for (Index k = 0; k < depth; ++k) {
      const Lanes left = load(b + k * panel), right = load(b + k * panel + lanes);
#pragma GCC unroll 8
      for (Index i = 0; i < strip; ++i) {
        const float factor = a[i * row_step + k * depth_step];
        sums[2 * i] += factor * left;
        sums[2 * i + 1] += factor * right;
      }
    }
#pragma GCC unroll 16
    for (Index i = 0; i < 2 * strip; ++i) store(c + i * lanes, add ? sums[i] + load(c + i * lanes) : sums[i]);
  }
}

}  // namespace phasecast::learn::winograd
