#include "solver/integrator.hpp"

#include <Kokkos_Core.hpp>
#include <cstdlib>
#include <string>
#include <utility>

#include "core/machine.hpp"
#include "solver/stepping/adaptive.hpp"
#include "solver/stepping/euler.hpp"

namespace phasecast {
namespace {

Partition partition_over(const Communicator& ranks, const Grid& grid) {
  try {
    return {grid, ranks.size(), ranks.rank()};
  } catch (const InputError& error) {
    throw CollectiveError(error.what(), error.code());
  }
}

}  // namespace

Problem::Problem(const Communicator& communicator, const Model& physics, const Grid& grid, SteppingConfig method)
    : ranks(communicator), model(physics), partition(partition_over(communicator, grid)), stepping(std::move(method)) {}

SolverState starting_state(double time, std::vector<double> fields) {
  return {.fields = std::move(fields), .history = {}, .controller = {{"time", time}}};
}

std::unique_ptr<Integrator> make_explicit_integrator(const Problem& problem, SolverState state) {
  switch (problem.stepping.method) {
    case Method::adaptive:
      return make_adaptive(problem, std::move(state),
                           Blocking::choose(problem.partition, LinearSystem::of(problem.model)));
    case Method::euler:
      return make_euler(problem, std::move(state));
    case Method::implicit:
      break;
  }
  throw CollectiveError("time.method: this command needs adaptive or euler", ExitCode::bad_input);
}

KokkosRuntime::KokkosRuntime(const Communicator& ranks) {
  const int threads = fair_threads(ranks.machine().size());
  if (std::getenv("OMP_NUM_THREADS") == nullptr) setenv("KOKKOS_NUM_THREADS", std::to_string(threads).c_str(), 0);
  setenv("KOKKOS_DISABLE_WARNINGS", "1", 0);
  Kokkos::initialize();
}

KokkosRuntime::~KokkosRuntime() { Kokkos::finalize(); }

}  // namespace phasecast
