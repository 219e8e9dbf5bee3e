#include <gtest/gtest.h>

#include "core/mpi/run_ranks.hpp"
#include "tests/support/world.hpp"

namespace phasecast::test {
namespace {

const Communicator* all_ranks = nullptr;
const Communicator* this_rank = nullptr;

}  // namespace

const Communicator& world() { return *all_ranks; }
const Communicator& alone() { return *this_rank; }

}  // namespace phasecast::test

int main(int argc, char** argv) {
  using namespace phasecast;
  return run_ranks([&](const Communicator& world) {
    const Communicator self(MPI_COMM_SELF);
    test::all_ranks = &world;
    test::this_rank = &self;
    GTEST_FLAG_SET(brief, !world.is_root());
    testing::InitGoogleTest(&argc, argv);
    if (world.reduced(RUN_ALL_TESTS(), MPI_MAX) != 0) throw CollectiveError("tests failed");
  });
}
