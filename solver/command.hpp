#pragma once

#include "solver/simulate.hpp"

namespace phasecast {

/// The program behind `phasecast simulate`. A worker that is not built `with_petsc` hands an
/// implicit run to the one that is, since loading PETSc would slow every other run's start.
int simulate_command(int argc, char** argv, bool with_petsc, const IntegratorFactory& make_integrator);

}  // namespace phasecast
