#include "learn/leap/symmetry.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace phasecast::learn {
namespace {

/// A number for each component or, of a pair, for the component that it leaves out.
using PerComponent = std::array<double, 3>;

std::vector<PerComponent> ternary_parameters(const Model& physics) {
  const auto& energy = std::get<TernarySolution>(physics.free_energy);
  std::vector<PerComponent> all{{energy.chi_bc, energy.chi_ac, energy.chi_ab},
                                {energy.kappa_a, energy.kappa_b, energy.kappa_c}};
  if (const auto* constant = std::get_if<ConstantTernaryMobility>(&physics.mobility)) {
    // The rows of the three components' matrix sum to zero, so its diagonal decides it.
    all.push_back({constant->aa, constant->bb, constant->aa + constant->bb - 2 * constant->ab});
  } else {
    const auto& components = std::get<ComponentMobility>(physics.mobility);
    all.push_back({components.of_a, components.of_b, components.of_c});
  }
  return all;
}

std::vector<Relabelling> binary_symmetries(const Model& physics) {
  const auto* wells = std::get_if<DoubleWell>(&physics.free_energy);
  const double total = wells != nullptr ? wells->low + wells->high : 1;
  if (total != 1 && std::holds_alternative<DegenerateMobility>(physics.mobility)) return {{}};
  return {{.total = total}, {.source = {1, 0, 2}, .total = total}};
}

}  // namespace

Relabelling Relabelling::inverse() const {
  Relabelling result{.total = total};
  for (int i = 0; i < 3; ++i) result.source[source[i]] = i;
  return result;
}

std::vector<double> Relabelling::operator()(std::span<const double> means) const {
  const double rest = total - std::accumulate(means.begin(), means.end(), 0.0);
  std::vector<double> result(means.size());
  for (std::size_t i = 0; i < means.size(); ++i) result[i] = source[i] < std::ssize(means) ? means[source[i]] : rest;
  return result;
}

Frame Relabelling::operator()(const Frame& frame) const {
  Frame result{frame.size, frame.fields, std::vector(frame.values.size(), static_cast<float>(total))};
  const Index cells = volume(frame.size);
  for (int field = 0; field < frame.fields; ++field) {
    const std::span values = std::span(result.values).subspan(field * cells, cells);
    if (source[field] < frame.fields) {
      std::ranges::copy(frame.field(source[field]), values.begin());
      continue;
    }
    for (int other = 0; other < frame.fields; ++other) {
      std::ranges::transform(values, frame.field(other), values.begin(), std::minus{});
    }
  }
  return result;
}

std::vector<Relabelling> symmetries(const Model& physics) {
  if (physics.fields() == 1) return binary_symmetries(physics);
  const std::vector<PerComponent> parameters = ternary_parameters(physics);
  std::vector<Relabelling> found;
  Relabelling candidate;
  const auto unchanged = [&](const PerComponent& values) {
    return std::ranges::all_of(std::array{0, 1, 2}, [&](int i) {
      return std::abs(values[candidate.source[i]] - values[i]) <= 1e-12 * std::abs(values[i]);
    });
  };
  do {
    if (std::ranges::all_of(parameters, unchanged)) found.push_back(candidate);
  } while (std::ranges::next_permutation(candidate.source).found);
  return found;
}

}  // namespace phasecast::learn
