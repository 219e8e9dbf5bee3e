#pragma once

#include <functional>

#include "core/mpi/communicator.hpp"

namespace phasecast {

/// The frame of every MPI program: starts MPI, runs `body` and returns the exit code.
/// A CollectiveError is printed once and ends the job in order. Any other exception aborts all
/// ranks with its exit code, since they may be waiting for the rank that threw. MPI may grant less than `thread_level`.
int run_ranks(const std::function<void(const Communicator& world)>& body, int thread_level = MPI_THREAD_FUNNELED);

}  // namespace phasecast
