#include "solver/command.hpp"

int main(int argc, char** argv) {
  using namespace phasecast;
  return simulate_command(argc, argv, SolverWorker::cpu,
                          [](const Communicator& /*world*/, const Work& work) { work(make_explicit_integrator, ""); });
}
