#include "learn/models/runtime.hpp"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <malloc.h>
#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

namespace phasecast::learn {
namespace {

int ranks_on_this_machine(const Communicator& world) {
  MPI_Comm local = MPI_COMM_NULL;
  check_mpi(MPI_Comm_split_type(world.handle(), MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &local), "MPI_Comm_split_type");
  const int ranks = Communicator(local).size();
  check_mpi(MPI_Comm_free(&local), "MPI_Comm_free");
  return ranks;
}

int allowed_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

}  // namespace

void prepare_for_networks(const Communicator& world) {
  // Every step frees and asks for the same large blocks. Handed back to the system, they would be faulted in anew.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
  at::globalContext().setFlushDenormal(true);
  const int fair_share = static_cast<int>(std::thread::hardware_concurrency()) / ranks_on_this_machine(world);
  if (std::getenv("OMP_NUM_THREADS") == nullptr) at::set_num_threads(std::clamp(fair_share, 1, allowed_cores()));
}

}  // namespace phasecast::learn
