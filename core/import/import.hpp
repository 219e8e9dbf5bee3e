#pragma once

#include "core/import/request.hpp"
#include "core/mpi/communicator.hpp"

namespace phasecast::importing {

/// Makes one shard if the output ends in .h5, and otherwise a data set. `alone` has one rank.
/// What an earlier run has written is compared with the files and kept; nothing is ever overwritten.
void import_files(const Communicator& alone, const Request& request);

}  // namespace phasecast::importing
