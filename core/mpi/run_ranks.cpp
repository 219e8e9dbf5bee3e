#include "core/mpi/run_ranks.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <string>

#include "core/machine.hpp"

namespace phasecast {
namespace {

// A process that no launcher started has nobody to talk to, and OpenMPI's search for networks and
// devices would take longer than a small simulation.
void skip_discovery_when_alone() {
  if (launched_as_rank()) return;
  setenv("OMPI_MCA_pml", "ob1", 0);
  setenv("OMPI_MCA_btl", "self", 1);
  setenv("OMPI_MCA_osc", "^ucx", 0);
  setenv("HWLOC_COMPONENTS", "-linuxio", 0);
  setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
}

// A launcher that does not suit the MPI library starts ranks that each believe they are alone.
void require_planned_ranks(const Communicator& world) {
  const char* planned = std::getenv("PHASECAST_RANKS");
  if (planned == nullptr || planned == std::to_string(world.size())) return;
  throw InputError(
      fmt::format("MPI joined {} of the task's {} ranks; give the site profile a launcher that suits "
                  "this MPI (see srun --mpi=list)",
                  world.size(), planned));
}

int run_and_report(const std::function<void(const Communicator&)>& body) {
  const Communicator world(MPI_COMM_WORLD);
  try {
    require_planned_ranks(world);
    body(world);
    return 0;
  } catch (const CollectiveError& error) {
    return world.is_root() ? report(error) : static_cast<int>(error.code());
  } catch (const std::exception& error) {
    const int code = report(error);
    if (world.size() > 1) MPI_Abort(MPI_COMM_WORLD, code);
    return code;
  }
}

}  // namespace

int run_ranks(const std::function<void(const Communicator&)>& body, int thread_level) {
  skip_discovery_when_alone();
  int provided = 0;
  check_mpi(MPI_Init_thread(nullptr, nullptr, thread_level, &provided), "MPI_Init_thread");
  const int code = run_and_report(body);
  check_mpi(MPI_Finalize(), "MPI_Finalize");
  return code;
}

}  // namespace phasecast
