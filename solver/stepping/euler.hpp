#pragma once

#include "solver/stepping/euler_fields.hpp"

namespace phasecast {

/// The paper's explicit Euler method, in double. Steps shorten as needed to land on each target.
/// Refuses a step that is unstable from the start; one that becomes so ends the run as diverged.
std::unique_ptr<Integrator> make_euler(const Problem& problem, SolverState state, std::unique_ptr<EulerFields> fields);

}  // namespace phasecast
