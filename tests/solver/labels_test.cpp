#include <gmock/gmock.h>

#include <Kokkos_Core.hpp>
#include <set>

#include "tests/solver/trial.hpp"
#include "tests/support/world.hpp"

namespace phasecast::test {
namespace {

std::set<std::string> labels;
int allocations = 0;

TEST(Kokkos, KernelsAreLabelledAndStepsAllocateNoViews) {
  namespace tools = Kokkos::Tools::Experimental;
  const Problem problem = problem_on(alone(), alloys()[5].model, awkward_grids()[0]);
  const auto integrator = start(problem, noisy(alloys()[5], awkward_grids()[0], 0.01));
  tools::set_begin_parallel_for_callback(
      [](const char* label, std::uint32_t, std::uint64_t*) { labels.insert(label); });
  tools::set_allocate_data_callback(
      [](Kokkos::Profiling::SpaceHandle, const char*, const void*, std::uint64_t) { ++allocations; });
  fields_at(*integrator, problem, 1);
  tools::set_begin_parallel_for_callback(nullptr);
  tools::set_allocate_data_callback(nullptr);
  EXPECT_THAT(labels, testing::Contains("phasecast::stages::slabs"));
  EXPECT_THAT(labels, testing::Each(testing::StartsWith("phasecast::")));
  EXPECT_EQ(allocations, 0);
}

}  // namespace
}  // namespace phasecast::test
