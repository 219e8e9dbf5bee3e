#include "learn/models/runtime.hpp"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <malloc.h>

#include <cstdlib>

#include "core/machine.hpp"

namespace phasecast::learn {

void prepare_for_networks(const Communicator& world) {
  // Every step frees and asks for the same large blocks. Handed back to the system, they would be faulted in anew.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
  at::globalContext().setFlushDenormal(true);
  const int threads = fair_threads(world.machine().size());
  if (std::getenv("OMP_NUM_THREADS") == nullptr) at::set_num_threads(threads);
}

}  // namespace phasecast::learn
