#pragma once

#include <span>
#include <vector>

#include "core/geometry.hpp"
#include "core/physics/model.hpp"

namespace phasecast {

/// The nearest field to a forecast, in least squares, that the solver can start from: it has these `means`,
/// one per field, and if the model needs fractions, no component is below `least` (or half the smallest
/// mean). Returns [field][x][y][z]. A forecast that is not finite gives ExitCode::diverged.
std::vector<double> project(const Model& model, const Frame& forecast, std::span<const double> means,
                            double least = 1e-3);

}  // namespace phasecast
