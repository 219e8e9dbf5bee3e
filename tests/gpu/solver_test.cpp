// The device's integrators must give the CPU's bits.

#include <random>
#include <utility>

#include "solver/device/integrators.hpp"
#include "tests/solver/trial.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/world.hpp"

namespace {
bool fail_next_reduction = false;
}

// MPI's profiling interface lets a test throw in the middle of a step.
int MPI_Allreduce(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm) {
  if (std::exchange(fail_next_reduction, false)) return MPI_ERR_NO_MEM;
  return PMPI_Allreduce(sendbuf, recvbuf, count, datatype, op, comm);
}

namespace phasecast::test {
namespace {

using device::Transport;

class OnDevice : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    problem_on(alone(), {}, {});
    runtime = std::make_unique<device::Runtime>(world());
  }
  static void TearDownTestSuite() { runtime.reset(); }

  static inline std::unique_ptr<device::Runtime> runtime;
};

/// The host's memory is open to any MPI, so there both ways can be tried.
std::vector<Transport> transports() {
  const bool direct = !PHASECAST_CUDA || device::best_transport() == Transport::direct;
  return direct && world().size() > 1 ? std::vector{Transport::staged, Transport::direct}
                                      : std::vector{Transport::staged};
}

SolverState own_start(const Problem& problem, const std::vector<double>& fields) {
  return starting_state(0, part_of(fields, problem.partition.grid(), problem.partition.owned()));
}

void expect_the_cpus_bits(const Alloy& alloy, const Grid& grid, const SteppingConfig& stepping, double end,
                          Transport transport) {
  SCOPED_TRACE(alloy.name + ", " + describe(grid));
  const Problem problem = problem_on(world(), alloy.model, grid, stepping);
  const std::vector<double> fields = noisy(alloy, grid, 0.05);
  const auto cpu = start(problem, fields), gpu = device::Integrators(transport)(problem, own_start(problem, fields));
  EXPECT_TRUE(fields_at(*gpu, problem, end) == fields_at(*cpu, problem, end));
  const SolverState &expected = cpu->state(), &found = gpu->state();
  EXPECT_EQ(found.controller, expected.controller);
  EXPECT_TRUE(found.fields == expected.fields && found.history == expected.history);
}

TEST_F(OnDevice, EveryModelOnAwkwardGrids) {
  const std::vector<Transport> ways = transports();
  std::size_t count = 0;
  for (const Alloy& alloy : alloys()) {
    for (const Grid& grid : awkward_grids()) {
      const Transport transport = ways[count++ % ways.size()];
      expect_the_cpus_bits(alloy, grid, {}, 1, transport);
      expect_the_cpus_bits(alloy, grid, {.method = Method::euler}, 0.02, transport);
    }
  }
}

TEST_F(OnDevice, GridsOfSeveralTilesWithRaggedEdges) {
  std::mt19937_64 random(5);
  for (const Alloy& alloy : alloys()) {
    for (const int dimensions : {2, 3}) {
      Grid grid{dimensions, dimensions == 2 ? Extents{30, 125, 1} : Extents{14, 7, 29}, 1.1};
      for (int axis = 0; axis < dimensions; ++axis) {
        grid.size[axis] += static_cast<Index>(random() % 8);
        grid.boundary[axis] = random() % 2 == 0 ? Boundary::periodic : Boundary::no_flux;
      }
      expect_the_cpus_bits(alloy, grid, {.tolerance = 1e-3}, 0.03, transports().back());
    }
  }
}

TEST_F(OnDevice, TrajectoriesThatShareLaunchesKeepTheirOwnBits) {
  struct Member {
    Problem problem;
    std::vector<double> fields;
    double end;
    std::unique_ptr<Integrator> integrator{};
  };
  std::vector<Member> members;
  device::Integrators make(Transport::staged);
  for (int index = 0; index < 7; ++index) {
    // The last two fit neither the others' batch nor each other's.
    Alloy alloy = alloys()[index == 5 ? 0 : 4];
    if (index != 5) alloy.model.free_energy = TernarySolution{3.0 + index, 3.5, 4, 1.0 + index, 3, 2};
    const Grid& grid = awkward_grids()[index == 6 ? 1 : 0];
    members.push_back({problem_on(world(), alloy.model, grid, {.tolerance = index % 2 == 0 ? 1e-2 : 1e-4}),
                       noisy(alloy, grid, 0.05, index), 20.0 - 2 * index});
  }
  const auto unfinished = [](const Member& member) {
    return !member.integrator || member.integrator->time() < member.end;
  };
  int rejected = 0;
  for (std::size_t round = 0; std::ranges::any_of(members, unfinished); ++round) {
    if (round < members.size())
      members[round].integrator =
          make(members[round].problem, own_start(members[round].problem, members[round].fields));
    std::vector<Member*> stepping;
    for (Member& member : members) {
      if (!member.integrator || !unfinished(member)) continue;
      member.integrator->expect_step();
      stepping.push_back(&member);
    }
    for (Member* member : stepping) {
      const double before = member->integrator->time();
      member->integrator->step(member->end);
      if (member->integrator->time() > before) continue;
      // A checkpoint can fall between a rejected step and its repeat.
      member->integrator = make(member->problem, member->integrator->release());
      ++rejected;
    }
  }
  EXPECT_GT(rejected, 0);
  for (const Member& member : members) {
    EXPECT_TRUE(fields_at(*member.integrator, member.problem, member.end) ==
                fields_at(*start(member.problem, member.fields), member.problem, member.end));
  }
}

TEST_F(OnDevice, AnErrorInASharedStepFailsAllThatShareIt) {
  if (world().size() == 1) GTEST_SKIP() << "one rank makes no reduction that could fail";
  const Alloy& alloy = alloys()[4];
  const Grid& grid = awkward_grids()[0];
  const Problem problem = problem_on(world(), alloy.model, grid);
  const std::vector<double> fields = noisy(alloy, grid, 0.05);
  device::Integrators make(Transport::staged);
  const auto member = [&] { return make(problem, own_start(problem, fields)); };
  const auto first = member(), second = member(), idle = member();
  second->expect_step();
  fail_next_reduction = true;
  EXPECT_THROW(first->step(1), Error);
  EXPECT_THROW(second->step(1), Error);
  EXPECT_THROW(second->step(1), Error);
  fail_next_reduction = false;
  EXPECT_TRUE(fields_at(*idle, problem, 1) == fields_at(*start(problem, fields), problem, 1));
}

TEST_F(OnDevice, ARunMovesBetweenTheDeviceAndTheCpu) {
  const Alloy& alloy = alloys()[5];
  const Grid& grid = awkward_grids()[1];
  const Problem problem = problem_on(world(), alloy.model, grid);
  const std::vector<double> fields = noisy(alloy, grid, 0.05);
  auto integrator = start(problem, fields);
  integrator->advance_to(1);
  integrator = device::Integrators(Transport::staged)(problem, integrator->release());
  integrator->advance_to(2);
  integrator = make_explicit_integrator(problem, integrator->release());
  EXPECT_TRUE(fields_at(*integrator, problem, 4) == fields_at(*start(problem, fields), problem, 4));
}

TEST_F(OnDevice, RefusesTheImplicitMethod) {
  const Problem problem = problem_on(world(), {}, {}, {.method = Method::implicit});
  device::Integrators make(Transport::staged);
  EXPECT_THAT([&] { make(problem, {}); }, testing::ThrowsMessage<CollectiveError>(testing::HasSubstr("time.method")));
}

}  // namespace
}  // namespace phasecast::test
