#pragma once

#include <vector>

#include "core/geometry.hpp"
#include "core/physics/model.hpp"

namespace phasecast {

/// The mean of some values, accumulated in double.
double mean(std::span<const float> values);

/// Each independent field's mean: the conserved mass per unit volume.
std::vector<double> mean_composition(const Frame& frame);

/// The share of cells that are rich in each component: A, B and, if ternary, C. A cell belongs to its
/// largest component; a double well divides its cells midway between the wells.
std::vector<double> phase_fractions(const Model& model, const Frame& frame);

/// The total free energy that the solver descends, of `fields` as [field][x][y][z]: the bulk density, and
/// forward differences across every face but the walls, times the volume of a cell.
double free_energy(const Model& model, const Grid& grid, std::span<const float> fields);

/// Running moments of a stream of values.
struct Moments {
  double count = 0;
  double sum = 0;
  double sum_of_squares = 0;

  void add(std::span<const float> values);
  double mean() const { return count > 0 ? sum / count : 0; }
  double rms() const;
  double deviation() const;
};

}  // namespace phasecast
