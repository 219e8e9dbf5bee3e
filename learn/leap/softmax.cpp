#include "learn/leap/softmax.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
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
Pair shift_for(Index cells, const Shares shares, const Change change) {
  // One set of sums for each of some cells in a row lets the compiler work on vectors.
  constexpr Index run = 64;
  std::array<double, run> aa{}, ab{}, bb{}, a{}, b{};
  for (Index first = 0; first < cells; first += run) {
    for (Index i = 0, count = std::min(run, cells - first); i < count; ++i) {
      const Response response = Response::at(shares(first + i));
      const Pair wanted = change(first + i);
      aa[i] += response.aa;
      ab[i] += response.ab;
      bb[i] += response.bb;
      a[i] += wanted.a;
      b[i] += wanted.b;
    }
  }
  const auto sum = [](const auto& terms) { return std::accumulate(terms.begin(), terms.end(), 0.0); };
  return Response{sum(aa), sum(ab), sum(bb)}.solve({sum(a), sum(b)});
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
  for (Index cell = 0; cell < weights.cells; ++cell) weights.set(cell, shares(cell));
}

template <int Fields>
void pull_back(const Planes<Fields, const float> shares, const Planes<Fields, float> gradient) {
  const Pair shift = shift_for(
      shares.cells, [=](Index cell) { return shares.get(cell); },
      [=](Index cell) { return Response::at(shares.get(cell)).times(gradient.get(cell)); });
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
