#include "solver/integrator.hpp"

#include <sched.h>

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstdlib>
#include <string>
#include <thread>
#include <utility>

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

/// The cores that this rank may run on, but no more than its share of the machine.
int default_threads(const Communicator& ranks) {
  MPI_Comm machine = MPI_COMM_NULL;
  int neighbours = 1;
  check_mpi(MPI_Comm_split_type(ranks.handle(), MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine),
            "MPI_Comm_split_type");
  check_mpi(MPI_Comm_size(machine, &neighbours), "MPI_Comm_size");
  check_mpi(MPI_Comm_free(&machine), "MPI_Comm_free");
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return 1;
  return std::clamp(static_cast<int>(std::thread::hardware_concurrency()) / neighbours, 1, CPU_COUNT(&allowed));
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
  const int threads = default_threads(ranks);
  if (std::getenv("OMP_NUM_THREADS") == nullptr) setenv("KOKKOS_NUM_THREADS", std::to_string(threads).c_str(), 0);
  setenv("KOKKOS_DISABLE_WARNINGS", "1", 0);
  Kokkos::initialize();
}

KokkosRuntime::~KokkosRuntime() { Kokkos::finalize(); }

}  // namespace phasecast
