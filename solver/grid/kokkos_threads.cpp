#include <Kokkos_Core.hpp>
#include <cstdlib>

#include "core/machine.hpp"
#include "solver/grid/threads.hpp"
#include "solver/integrator.hpp"

namespace phasecast {

using Host = Kokkos::DefaultHostExecutionSpace;

int thread_count() { return Host().concurrency(); }

void run_tasks(const char* label, int count, void (*call)(const void*, int), const void* body) {
  Kokkos::parallel_for(label, Kokkos::RangePolicy<Host>(0, count), [=](int task) { call(body, task); });
}

std::shared_ptr<void> allocate(const std::string& label, std::size_t bytes) {
  const auto view = std::make_shared<Kokkos::View<double*, Host::memory_space>>(label, bytes / sizeof(double) + 1);
  return {view, view->data()};
}

KokkosRuntime::KokkosRuntime(const Communicator& ranks) {
  const int threads = fair_threads(ranks.machine().size());
  if (std::getenv("OMP_NUM_THREADS") == nullptr) setenv("KOKKOS_NUM_THREADS", std::to_string(threads).c_str(), 0);
  setenv("KOKKOS_DISABLE_WARNINGS", "1", 0);
  Kokkos::initialize();
  end_ = [] { Kokkos::finalize(); };
}

}  // namespace phasecast
