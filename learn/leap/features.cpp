#include "learn/leap/features.hpp"

#include <algorithm>
#include <cmath>

#include "solver/grid/images.hpp"
#include "solver/grid/loops.hpp"

namespace phasecast::learn {
namespace {

constexpr double least_share = 1e-5;
constexpr Index powers = 4;

/// The five-point Laplacian of one row, times the square of the spacing.
void row_laplacian(std::span<const float> field, const Grid& grid, Index x, float* result) {
  const auto neighbour = [&](int axis, Index i) {
    return image_of(i, grid.size[axis], grid.boundary[axis] == Boundary::periodic);
  };
  const Index height = grid.size[1];
  const float *row = &field[x * height], *before = &field[neighbour(0, x - 1) * height],
              *after = &field[neighbour(0, x + 1) * height];
  const auto at = [&](Index y, Index below, Index above) {
    result[y] = (before[y] + after[y]) + (row[below] + row[above]) - 4 * row[y];
  };
  each_column({1, height - 1}, [&](Index y) { at(y, y - 1, y + 1); });
  for (const Index y : {Index{0}, height - 1}) at(y, neighbour(1, y - 1), neighbour(1, y + 1));
}

template <class Energy>
void describe_cells(const Frame& frame, const Energy energy, const Bounds bounds, const Grid& grid,
                    Features& features) {
  constexpr int fields = Energy::fields;
  const Index height = grid.size[1], cells = grid.cells();
  const Matrix<double, fields> stiffness = energy.gradient_energy();
  // The Gibbs-Thomson potential of a domain some 16 cells in radius.
  const double per_unit = 16 * grid.spacing / std::sqrt(stiffness[0][0]);
  const double per_area = 1 / (grid.spacing * grid.spacing), per_span = 1 / bounds.span;
  std::vector<float> rows(fields * height);
  for (Index x = 0; x < grid.size[0]; ++x) {
    for (int i = 0; i < fields; ++i) row_laplacian(frame.field(i), grid, x, &rows[i * height]);
    const float *values = &frame.values[x * height], *curvatures = rows.data();
    float *planes = &features.planes[x * height], *logits = &features.logits[x * height];
    each_column({0, height}, [&](Index y) {
      auto shares = tabulate<fields>(
          [&](int i) { return larger((values[i * cells + y] - bounds.floor) * per_span, least_share); });
      const double sum = fields == 1 ? shares[0] : shares[0] + shares[fields - 1], rest = larger(1 - sum, least_share);
      const double per_total = 1 / (sum + rest), per_rest = 1 / rest;
      const auto bulk =
          energy.potential(tabulate<fields>([&](int i) { return bounds.floor + bounds.span * per_total * shares[i]; }));
      PHASECAST_UNROLL
      for (int i = 0; i < fields; ++i) {
        double potential = bulk[i];
        PHASECAST_UNROLL
        for (int j = 0; j < fields; ++j) potential -= stiffness[i][j] * per_area * curvatures[j * height + y];
        // Errors of a forecast are much magnified in its potential, so its range is bounded.
        const auto scaled = static_cast<float>(potential * per_unit);
        planes[i * cells + y] = static_cast<float>(3 * (shares[i] - 1.0 / (fields + 1)));
        planes[(fields + i) * cells + y] = scaled / std::sqrt(1 + scaled * scaled / 16);
        logits[i * cells + y] = static_cast<float>(ln(shares[i] * per_rest));
      }
    });
  }
}

}  // namespace

Bounds Bounds::of(const Model& physics) {
  if (const auto* wells = std::get_if<DoubleWell>(&physics.free_energy)) {
    const double gap = wells->high - wells->low, room = 0.2 * gap;
    return {wells->low - room, gap + 2 * room};
  }
  return {least_share, 1 - (physics.fields() + 1) * least_share};
}

Features describe(const Frame& frame, const Model& physics, const Grid& grid, bool potential) {
  Features features{std::vector<float>(2 * frame.values.size()), std::vector<float>(frame.values.size())};
  std::visit([&](const auto& energy) { describe_cells(frame, energy, Bounds::of(physics), grid, features); },
             physics.free_energy);
  if (!potential) std::ranges::copy(features.logits, features.planes.begin() + std::ssize(features.logits));
  return features;
}

std::vector<float> steering(const NetworkSettings& network, const Model& physics, double duration) {
  const auto length = static_cast<float>(std::log10(duration / 200));
  std::vector<float> values{3};  // Above 1, so that these few weights learn faster than the kernels.
  while (std::ssize(values) < powers) values.push_back(values.back() * length);
  for (const std::string& condition : network.conditions) {
    const std::size_t first = values.size();
    for (const auto& [key, value] : physics.parameters()) {
      if (key.starts_with(condition))
        values.push_back(static_cast<float>(condition == "chi" ? value - 3.5 : std::asinh(value) - 1.5));
    }
    values.resize(first + (physics.fields() == 1 ? 1 : 3));
  }
  return values;
}

Index steering_count(const NetworkSettings& network, int fields) {
  return powers + std::ssize(network.conditions) * (fields == 1 ? 1 : 3);
}

}  // namespace phasecast::learn
