#pragma once

#include "solver/integrator.hpp"
#include "solver/stepping/stage_sweeps.hpp"

namespace phasecast {

/// A stabilised explicit multistep method of order five (docs/numerics.md). Each step extrapolates
/// the solution, evaluates the operator once in double, and corrects the prediction towards the
/// backward-difference formula by Chebyshev stages in float32. Steps do not depend on the frames' times.
std::unique_ptr<Integrator> make_adaptive(const Problem& problem, SolverState state, const Blocking& blocking);

}  // namespace phasecast
