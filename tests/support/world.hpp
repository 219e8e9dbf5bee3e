#pragma once

#include "core/mpi/communicator.hpp"

namespace phasecast::test {

/// All ranks of this test program. Every rank runs every test.
const Communicator& world();

/// This rank alone, for computing a serial reference.
const Communicator& alone();

}  // namespace phasecast::test
