#pragma once

#include <string_view>

#include "core/mpi/communicator.hpp"

namespace phasecast {

/// As `require_memory`, for the sum of `own_bytes` over the ranks that share a machine and its limit. Collective.
void require_memory(const Communicator& ranks, double own_bytes, std::string_view work, std::string_view remedy);

}  // namespace phasecast
