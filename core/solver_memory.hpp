#pragma once

#include "core/config/simulation.hpp"

// The least bytes of the host's memory that the solver needs for each cell. The tests hold them below measured peaks.

namespace phasecast {

double integrator_bytes(const Model& model, int dimensions, const SteppingConfig& stepping, bool on_gpu = false);

/// With the frames that it saves.
double simulation_bytes(const SimulationConfig& config, bool on_gpu);

}  // namespace phasecast
