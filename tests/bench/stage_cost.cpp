// Times the default method per cell and stage, whole steps included, on separated alloys of several sizes.
//
//   build/tests/bin/stage_cost [PART OF A CASE'S NAME]      also under mpirun

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <numeric>
#include <string_view>

#include "core/mpi/run_ranks.hpp"
#include "solver/initial/noise.hpp"
#include "solver/integrator.hpp"

namespace phasecast {
namespace {

struct Case {
  std::string_view name;
  Model model;
  int dimensions;
  Index size;
};

constexpr double separated_by = 700;

Grid cube(int dimensions, Index size) {
  return {.dimensions = dimensions, .size = {size, size, dimensions == 3 ? size : 1}};
}

/// One small box's state, history included, repeated over `block`: large grids then start at full stride.
SolverState separated_state(const Case& bench, const Block& block) {
  const Communicator self(MPI_COMM_SELF);
  const Index side = bench.dimensions == 2 ? 128 : 32;
  const Problem small(self, bench.model, cube(bench.dimensions, side), {});
  const Grid& grid = small.partition.grid();
  std::vector<double> fields(bench.model.fields() * grid.cells(), 0.5 / bench.model.fields());
  add_noise(fields, grid, small.partition.owned(), 0.01, 1);
  const auto integrator = make_explicit_integrator(small, starting_state(0, std::move(fields)));
  integrator->advance_to(separated_by);
  SolverState state = integrator->release();
  const auto repeat = [&]<class T>(std::vector<T>& arrays) {
    std::vector<T> large;
    for (Index first = 0; first < std::ssize(arrays); first += grid.cells()) {
      for_each_cell(block, [&](const Extents& at) {
        large.push_back(arrays[first + (at[0] % side * side + at[1] % side) * grid.size[2] + at[2] % side]);
      });
    }
    arrays = std::move(large);
  };
  repeat(state.fields);
  repeat(state.history);
  state.controller.erase("mass");
  state.controller.erase("counts");
  return state;
}

void time_case(const Communicator& world, const Case& bench) {
  const Problem problem(world, bench.model, cube(bench.dimensions, bench.size), {});
  const auto cells = static_cast<double>(problem.partition.grid().cells());
  const SolverState start = separated_state(bench, problem.partition.owned());
  // Each step counts with the best of its repeats, which leaves out a shared machine's interruptions.
  std::vector<double> seconds(std::clamp(static_cast<int>(4e6 / cells), 2, 40), INFINITY);
  double stages = 0;
  for (int repeat = 0; repeat < (cells > 1e6 ? 3 : 7); ++repeat) {
    const auto integrator = make_explicit_integrator(problem, start);
    for (double& least : seconds) {
      const auto began = std::chrono::steady_clock::now();
      integrator->step(INFINITY);
      least = std::min(least, std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count());
    }
    stages = integrator->state().controller["counts"]["stages"];
  }
  if (!world.is_root()) return;
  fmt::print("{:24} {:.3f} ns per cell and stage, {:.1f} stages per step\n", bench.name,
             1e9 * std::reduce(seconds.begin(), seconds.end()) / cells / stages,
             stages / static_cast<double>(seconds.size()));
}

}  // namespace
}  // namespace phasecast

int main(int argc, char** argv) {
  using namespace phasecast;
  const Model ternary{}, variable{TernarySolution{}, ComponentMobility{}},
      binary{DoubleWell{}, ConstantBinaryMobility{}};
  const Case cases[] = {{"ternary 128^2", ternary, 2, 128},   {"ternary 512^2", ternary, 2, 512},
                        {"ternary 2048^2", ternary, 2, 2048}, {"ternary 128^3", ternary, 3, 128},
                        {"variable 128^2", variable, 2, 128}, {"variable 512^2", variable, 2, 512},
                        {"binary 128^2", binary, 2, 128},     {"binary 256^2", binary, 2, 256},
                        {"binary 512^2", binary, 2, 512},     {"binary 2048^2", binary, 2, 2048}};
  return run_ranks([&](const Communicator& world) {
    const KokkosRuntime kokkos(world);
    for (const Case& bench : cases) {
      if (argc < 2 || bench.name.find(argv[1]) != std::string_view::npos) time_case(world, bench);
    }
  });
}
