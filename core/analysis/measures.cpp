#include "core/analysis/measures.hpp"

#include <algorithm>
#include <cmath>

#include "core/analysis/sums.hpp"

namespace phasecast {
namespace {

double sum_of(std::span<const float> values) {
  return lane_sum<double>(std::ssize(values), [&](Index i) { return static_cast<double>(values[i]); });
}

template <class Energy>
double bulk_energy(const Energy energy, const float* fields, Index cells) {
  // Through a buffer: a plain loop over a density with logarithms vectorises best.
  constexpr Index piece = 1024;
  std::array<double, piece> densities;
  double total = 0;
  for (Index start = 0; start < cells; start += piece) {
    const Index count = std::min(piece, cells - start);
    for (Index i = 0; i < count; ++i) {
      Vector<double, Energy::fields> c;
      for (int field = 0; field < Energy::fields; ++field) c[field] = fields[field * cells + start + i];
      densities[i] = energy.density(c);
    }
    total += lane_sum<double>(count, [&](Index i) { return densities[i]; });
  }
  return total;
}

// The sum of jump . K jump over `count` faces, between the cells from `first` on and those `step` further.
template <int fields>
double jump_energy(const Matrix<double, fields> k, const float* first, Index cells, Index step, Index count) {
  return lane_sum<double>(count, [=](Index i) {
    const double a = first[i + step] - first[i];
    if constexpr (fields == 1) {
      return k[0][0] * a * a;
    } else {
      const double b = first[cells + i + step] - first[cells + i];
      return multiply_add(multiply_add(k[0][0], a, 2 * k[0][1] * b), a, k[1][1] * b * b);
    }
  });
}

template <int fields>
double interface_energy(const Matrix<double, fields>& k, const Grid& grid, const float* values) {
  const Index cells = grid.cells();
  double total = 0;
  Index slab = cells;  // A run of memory that spans the axis once.
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    const Index step = slab / grid.size[axis], inner = slab - step;
    for (const float* start = values; start < values + cells; start += slab) {
      total += jump_energy(k, start, cells, step, inner);
      if (grid.boundary[axis] == Boundary::periodic) total += jump_energy(k, start, cells, inner, step);
    }
    slab = step;
  }
  return total / (2 * grid.spacing * grid.spacing);
}

}  // namespace

double mean(std::span<const float> values) { return sum_of(values) / static_cast<double>(values.size()); }

std::vector<double> mean_composition(const Frame& frame) {
  std::vector<double> means(frame.fields);
  for (int field = 0; field < frame.fields; ++field) means[field] = mean(frame.field(field));
  return means;
}

std::vector<double> phase_fractions(const Model& model, const Frame& frame) {
  const auto share = [cells = volume(frame.size)](const auto& belongs) {
    return lane_sum<double>(cells, [&](Index i) { return belongs(i) ? 1.0 : 0.0; }) / static_cast<double>(cells);
  };
  const std::span<const float> a = frame.field(0);
  if (frame.fields == 1) {
    const auto* wells = std::get_if<DoubleWell>(&model.free_energy);
    const double middle = wells != nullptr ? (wells->low + wells->high) / 2 : 0.5;
    return {share([&](Index i) { return a[i] > middle; }), share([&](Index i) { return a[i] <= middle; })};
  }
  const std::span<const float> b = frame.field(1);
  const auto largest = [&](Index i) { return 1 - a[i] - b[i] > std::max(a[i], b[i]) ? 2 : b[i] > a[i] ? 1 : 0; };
  std::vector<double> shares(3);
  for (int phase = 0; phase < 3; ++phase) shares[phase] = share([&](Index i) { return largest(i) == phase; });
  return shares;
}

double free_energy(const Model& model, const Grid& grid, std::span<const float> fields) {
  const auto sum_over_cells = [&](const auto& energy) {
    return bulk_energy(energy, fields.data(), grid.cells()) +
           interface_energy(energy.gradient_energy(), grid, fields.data());
  };
  return std::visit(sum_over_cells, model.free_energy) * std::pow(grid.spacing, grid.dimensions);
}

void Moments::add(std::span<const float> values) {
  count += static_cast<double>(values.size());
  sum += sum_of(values);
  sum_of_squares +=
      lane_sum<double>(std::ssize(values), [&](Index i) { return static_cast<double>(values[i]) * values[i]; });
}

double Moments::rms() const { return count > 0 ? std::sqrt(sum_of_squares / count) : 0; }

double Moments::deviation() const { return std::sqrt(std::max(0.0, rms() * rms() - mean() * mean())); }

}  // namespace phasecast
