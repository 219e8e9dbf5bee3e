#include "learn/leap/softmax.hpp"

#include <algorithm>
#include <cmath>
#include <xsimd/xsimd.hpp>

#include "core/geometry.hpp"

namespace phasecast::learn {
namespace {

/// One number per field. With one field, the second stays 0.
struct Pair {
  double a = 0, b = 0;
};

/// The derivatives of shares by logits, of one cell or summed.
struct Response {
  double aa = 0, ab = 0, bb = 0;

  static Response at(Pair shares) {
    return {shares.a * (1 - shares.a), -shares.a * shares.b, shares.b * (1 - shares.b)};
  }
  Pair times(Pair vector) const { return {aa * vector.a + ab * vector.b, ab * vector.a + bb * vector.b}; }

  Pair solve(Pair vector) const {
    if (bb == 0) return {vector.a / aa, 0};
    const double determinant = aa * bb - ab * ab;
    return {(bb * vector.a - ab * vector.b) / determinant, (aa * vector.b - ab * vector.a) / determinant};
  }
};

template <int Fields, class T>
struct Planes {
  T* values;
  Index cells;

  Pair get(Index cell) const { return {values[cell], Fields == 2 ? values[cells + cell] : 0}; }
  void set(Index cell, Pair pair) const {
    values[cell] = static_cast<float>(pair.a);
    if constexpr (Fields == 2) values[cells + cell] = static_cast<float>(pair.b);
  }
};

/// The shift of all logits that changes the sum of the shares by the sum of `change(cell)`, to first order.
template <class Shares, class Change>
Pair shift_for(Index cells, const Shares& shares, const Change& change) {
  double aa = 0, ab = 0, bb = 0, a = 0, b = 0;
#pragma omp simd reduction(+ : aa, ab, bb, a, b)
  for (Index cell = 0; cell < cells; ++cell) {
    aa += Response::at(shares(cell)).aa;
    ab += Response::at(shares(cell)).ab;
    bb += Response::at(shares(cell)).bb;
    a += change(cell).a;
    b += change(cell).b;
  }
  return Response{aa, ab, bb}.solve({a, b});
}

void exponentiate(std::span<float> values) {
  using Pack = xsimd::batch<float>;
  for (float& value : values) value = std::clamp(value, -30.0F, 30.0F);
  std::size_t i = 0;
  for (; i + Pack::size <= values.size(); i += Pack::size)
    exp(Pack::load_unaligned(&values[i])).store_unaligned(&values[i]);
  for (; i < values.size(); ++i) values[i] = std::exp(values[i]);
}

template <int Fields>
void normalise(const Planes<Fields, float> weights, const Pair means) {
  const auto shares_with = [weights](Pair factor) {
    return [=](Index cell) {
      const double a = factor.a * weights.get(cell).a, b = factor.b * weights.get(cell).b, per_total = 1 / (1 + a + b);
      return Pair{a * per_total, b * per_total};
    };
  };
  // Newton's method on a convex function. Its curvature changes little over a step of 1/2, so such steps descend.
  Pair factor{1, 1};
  double length = 1;
  for (int iteration = 0; iteration < 500 && length > 1e-5; ++iteration) {
    const auto shares = shares_with(factor);
    const Pair shift = shift_for(weights.cells, shares,
                                 [=](Index cell) { return Pair{means.a - shares(cell).a, means.b - shares(cell).b}; });
    length = std::abs(shift.a) + std::abs(shift.b);
    const double damping = 1 / std::max(1.0, 2 * length);
    factor = {factor.a * std::exp(damping * shift.a), factor.b * std::exp(damping * shift.b)};
  }
  const auto shares = shares_with(length <= 1e-5 ? factor : Pair{NAN, NAN});
#pragma omp simd
  for (Index cell = 0; cell < weights.cells; ++cell) weights.set(cell, shares(cell));
}

template <int Fields>
void pull_back(const Planes<Fields, const float> shares, const Planes<Fields, float> gradient) {
  const Pair shift = shift_for(
      shares.cells, [=](Index cell) { return shares.get(cell); },
      [=](Index cell) { return Response::at(shares.get(cell)).times(gradient.get(cell)); });
#pragma omp simd
  for (Index cell = 0; cell < shares.cells; ++cell) {
    gradient.set(
        cell, Response::at(shares.get(cell)).times({gradient.get(cell).a - shift.a, gradient.get(cell).b - shift.b}));
  }
}

}  // namespace

void conserving_softmax(std::span<float> values, std::span<const double> means) {
  exponentiate(values);
  const Index cells = std::ssize(values) / std::ssize(means);
  means.size() == 1 ? normalise<1>({values.data(), cells}, {means[0]})
                    : normalise<2>({values.data(), cells}, {means[0], means[1]});
}

void conserving_softmax_gradient(std::span<const float> shares, int fields, std::span<float> gradient) {
  const Index cells = std::ssize(shares) / fields;
  fields == 1 ? pull_back<1>({shares.data(), cells}, {gradient.data(), cells})
              : pull_back<2>({shares.data(), cells}, {gradient.data(), cells});
}

}  // namespace phasecast::learn
