#pragma once

#include "solver/integrator.hpp"

namespace phasecast {

/// PETSc's adaptive backward differences, with Newton's method and the exact Jacobian of the same
/// operator. Steps shorten as needed to land on each target. Only one may exist at a time.
std::unique_ptr<Integrator> make_implicit_integrator(const Problem& problem, SolverState state);

}  // namespace phasecast
