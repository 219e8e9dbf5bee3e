#pragma once

#include "solver/integrator.hpp"

namespace phasecast {

/// The paper's explicit Euler method, in double. Steps shorten as needed to land on each target.
/// Refuses a step that is unstable from the start; one that becomes so ends the run as diverged.
std::unique_ptr<Integrator> make_euler(const Problem& problem, SolverState state);

}  // namespace phasecast
