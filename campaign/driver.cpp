// `phasecast` only chooses a worker and becomes it, so that a launcher's ranks and signals reach the worker directly.

#include <algorithm>
#include <cstdlib>

#include "campaign/workers.hpp"
#include "core/error.hpp"
#include "core/machine.hpp"

namespace phasecast {
namespace {

// Where MPI was built with UCX, loading it, or parallel HDF5, spends 0.4 s hooking the allocator for the
// network's sake. A process that no launcher started uses no network.
void skip_network_hooks_when_alone() {
  if (!launched_as_rank()) setenv("UCX_MEM_EVENTS", "no", 0);
}

// glibc keeps the scraps around aligned blocks in its caches of small ones, where they stop large freed blocks from
// merging. A worker that keeps its freed memory would then grow and grow. Only the environment turns one cache off.
void let_freed_blocks_merge() {
  const char* chosen = std::getenv("GLIBC_TUNABLES");
  const std::string tunables = "glibc.malloc.tcache_count=0:glibc.malloc.mxfast=0";
  setenv("GLIBC_TUNABLES", (chosen == nullptr ? tunables : tunables + ":" + chosen).c_str(), 1);
}

[[noreturn]] void drive(std::vector<std::string> arguments) {
  const std::string name = arguments.empty() ? "" : arguments.front();
  const auto* command = std::ranges::find(worker_commands, name, &WorkerCommand::name);
  const Worker worker = command == worker_commands.end() ? Worker::campaign : command->worker;
  if (worker == Worker::solver) arguments.erase(arguments.begin());  // It does one thing, and takes no command's name.
  arguments.insert(arguments.begin(), worker_path(worker));
  skip_network_hooks_when_alone();
  if (worker == Worker::learn || worker == Worker::forecast) let_freed_blocks_merge();
  setenv("HOME", "/", 0);  // OpenMPI does not start without one.
  execute(arguments);
}

}  // namespace
}  // namespace phasecast

int main(int argc, char** argv) {
  try {
    phasecast::drive({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    return phasecast::report(error);
  }
}
