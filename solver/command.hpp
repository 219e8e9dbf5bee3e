#pragma once

#include "solver/simulate.hpp"

namespace phasecast {

/// The programs behind `phasecast simulate`. The first hands a run to the one that it needs, since
/// loading PETSc or CUDA would slow every other run's start.
enum class SolverWorker { cpu, implicit, gpu };

/// Runs the command's simulations with these integrators. `device`, unless empty, tells the user where.
using Work = std::function<void(const IntegratorFactory& make_integrator, const std::string& device)>;

/// `host` starts what the worker's integrators need, and calls `work`.
int simulate_command(int argc, char** argv, SolverWorker worker,
                     const std::function<void(const Communicator& world, const Work& work)>& host);

}  // namespace phasecast
