#include "solver/operator/linear_system.hpp"

#include <algorithm>

namespace phasecast {
namespace {

/// Writes `matrix` over its first entry, which it returns.
template <int N>
double reduce(const Matrix<double, N>& matrix, Symmetric<float, 2>& reduced) {
  std::ranges::copy(symmetric<float>(matrix, 1 / matrix[0][0]).values, reduced.values);
  return matrix[0][0];
}

}  // namespace

ReducedUnits ReducedUnits::of(const Model& model, double spacing) {
  ReducedUnits units{};
  const auto reduce_kappa = [&](const auto& energy) { return reduce(energy.gradient_energy(), units.kappa); };
  const auto reduce_mobility = [&]<class Mobile>(const Mobile& mobility) {
    return reduce(mobility.matrix(tabulate<Mobile::fields>([](int) { return 1.0 / (Mobile::fields + 1); })),
                  units.mobility);
  };
  const double area = spacing * spacing;
  units.per_curvature = area / std::visit(reduce_kappa, model.free_energy);
  units.per_mobility = 1 / std::visit(reduce_mobility, model.mobility);
  units.rate = 1 / (units.per_curvature * units.per_mobility * area);
  return units;
}

}  // namespace phasecast
