#include <fmt/core.h>

#include "solver/command.hpp"
#include "solver/device/integrators.hpp"

int main(int argc, char** argv) {
  using namespace phasecast;
  return simulate_command(argc, argv, SolverWorker::gpu, [](const Communicator& world, const Work& work) {
    const device::Runtime gpu(world);
    const device::Transport transport = device::best_transport();
    const char* const halos = transport == device::Transport::direct ? "GPU-aware MPI" : "halos staged on the host";
    work(device::Integrators(transport), world.size() == 1 ? gpu.name() : fmt::format("{}; {}", gpu.name(), halos));
  });
}
