#pragma once

#include "core/mpi/communicator.hpp"

namespace phasecast::learn {

/// Sets up this process's memory, threads and arithmetic for running networks. Collective; call it first.
void prepare_for_networks(const Communicator& world);

}  // namespace phasecast::learn
