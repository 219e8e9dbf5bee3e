#include "tests/support/errors.hpp"
#include "tests/support/world.hpp"

namespace phasecast::test {

TEST(Communicator, OneRanksErrorReachesAll) {
  const auto last_rank_fails = [] {
    world().together([] {
      if (world().rank() == world().size() - 1) throw InputError("the cause");
    });
  };
  EXPECT_THAT(last_rank_fails, refuses("the cause"));
  EXPECT_THROW(last_rank_fails(), CollectiveError);
}

TEST(Communicator, ReducesOverAllRanks) {
  EXPECT_EQ(world().reduced(world().rank() + 1, MPI_SUM), world().size() * (world().size() + 1) / 2);
}

}  // namespace phasecast::test
