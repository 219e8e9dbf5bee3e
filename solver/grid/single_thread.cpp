// A Kokkos that was built for a GPU cannot start without one. In such a build only phasecast-gpu
// links it, and the CPU's loops run on one thread a rank.

#include <cstring>
#include <new>

#include "solver/grid/layout.hpp"
#include "solver/grid/threads.hpp"
#include "solver/integrator.hpp"

namespace phasecast {

int thread_count() { return 1; }

void run_tasks(const char* /*label*/, int count, void (*call)(const void*, int), const void* body) {
  for (int task = 0; task < count; ++task) call(body, task);
}

std::shared_ptr<void> allocate(const std::string& /*label*/, std::size_t bytes) {
  constexpr std::align_val_t alignment{line * sizeof(float)};
  return {std::memset(operator new(bytes, alignment), 0, bytes), [](void* data) { operator delete(data, alignment); }};
}

KokkosRuntime::KokkosRuntime(const Communicator& /*ranks*/) : end_([] {}) {}

}  // namespace phasecast
