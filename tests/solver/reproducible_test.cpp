// Results must not depend on ranks, threads, tiles, frames or interruptions, down to the last bit.

#include "solver/stepping/adaptive.hpp"
#include "tests/solver/trial.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/world.hpp"

namespace phasecast::test {
namespace {

void for_each_case(const std::function<void(const Alloy&, const Grid&, const SteppingConfig&, double end)>& check) {
  for (const Alloy& alloy : alloys()) {
    for (const Grid& grid : awkward_grids()) {
      SCOPED_TRACE(alloy.name + ", " + describe(grid));
      check(alloy, grid, {}, 30);
      check(alloy, grid, {.method = Method::euler}, 0.4);
    }
  }
}

TEST(Reproducible, OnAnyNumberOfRanksAndAfterAStop) {
  for_each_case([](const Alloy& alloy, const Grid& grid, const SteppingConfig& stepping, double end) {
    const std::vector<double> fields = noisy(alloy, grid, 0.05);
    const Problem serial = problem_on(alone(), alloy.model, grid, stepping),
                  parallel = problem_on(world(), alloy.model, grid, stepping);
    const Block& owned = parallel.partition.owned();
    const std::vector<double> expected = part_of(solve(alloy.model, grid, fields, end, stepping), grid, owned);
    EXPECT_TRUE(fields_at(*start(parallel, fields), parallel, end) == expected);

    const auto first = start(serial, fields);
    while (first->time() < end / 4) first->step(end);
    const SolverState& stopped = first->state();
    const auto second =
        make_explicit_integrator(parallel, {part_of(stopped.fields, grid, owned), part_of(stopped.history, grid, owned),
                                            Json::parse(stopped.controller.dump())});
    EXPECT_TRUE(fields_at(*second, parallel, end) == expected) << "resumed";
    EXPECT_TRUE(part_of(fields_at(*first, serial, end), grid, owned) == expected) << "after a checkpoint";
  });
}

TEST(Reproducible, WithAnyBlockingOfStages) {
  using enum Boundary;
  const Grid grids[] = {{2, {151, 117, 1}, 1, {no_flux, periodic, periodic}},
                        {3, {39, 21, 20}, 1.3, {periodic, no_flux, no_flux}}};
  for (const Alloy& alloy : {alloys()[0], alloys()[5]}) {
    for (const Grid& grid : grids) {
      const std::vector<double> fields = noisy(alloy, grid, 0.05);
      const Problem problem = problem_on(world(), alloy.model, grid, {.tolerance = 1e-4});
      const Block& owned = problem.partition.owned();
      const std::vector<double> expected = part_of(solve(alloy.model, grid, fields, 3, problem.stepping), grid, owned);
      for (const Blocking& blocking : {Blocking{1, {5, 7, 32}}, Blocking{2, {4, 5, 16}}, Blocking{3, {16, 64, 48}}}) {
        const auto integrator = make_adaptive(problem, starting_state(0, part_of(fields, grid, owned)), blocking);
        EXPECT_TRUE(fields_at(*integrator, problem, 3) == expected)
            << alloy.name << ", " << describe(grid) << ", " << blocking.stages << " stages";
      }
    }
  }
}

TEST(Reproducible, WhicheverFramesAreSaved) {
  const Alloy& alloy = alloys()[4];
  const Grid& grid = awkward_grids()[0];
  const Problem problem = problem_on(world(), alloy.model, grid);
  const auto often = start(problem, noisy(alloy, grid, 0.01));
  for (int frame = 0; frame < 100; ++frame) fields_at(*often, problem, 0.3 * frame);
  EXPECT_TRUE(fields_at(*often, problem, 40) == fields_at(*start(problem, noisy(alloy, grid, 0.01)), problem, 40));
}

}  // namespace
}  // namespace phasecast::test
