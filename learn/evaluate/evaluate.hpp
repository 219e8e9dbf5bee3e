#pragma once

#include <filesystem>

#include "core/config/setting.hpp"
#include "core/mpi/communicator.hpp"

namespace phasecast::learn {

/// Makes, completes or finds finished the evaluation that the sections model, data and evaluation describe,
/// in the folder `out`. The ranks share the trajectories. Collective.
void evaluate(const Communicator& world, const Setting& settings, const std::filesystem::path& out, bool quiet);

}  // namespace phasecast::learn
