#pragma once

#include <vector>

#include "core/config/simulation.hpp"

namespace phasecast {

/// A block of the first state, as [field][x][y][z]. Throws an InputError if its file or formula is
/// faulty, or gives compositions that the model cannot have.
std::vector<double> initial_fields(const SimulationConfig& config, const Block& block);

}  // namespace phasecast
