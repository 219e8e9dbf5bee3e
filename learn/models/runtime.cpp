#include "learn/models/runtime.hpp"

#include <ATen/Context.h>
#include <ATen/Parallel.h>

#include <cstdlib>

#include "core/machine.hpp"

namespace phasecast::learn {

void prepare_for_networks(const Communicator& world) {
  keep_freed_memory();
  at::globalContext().setFlushDenormal(true);
  const int threads = fair_threads(world.machine().size());
  if (std::getenv("OMP_NUM_THREADS") == nullptr) at::set_num_threads(threads);
}

}  // namespace phasecast::learn
