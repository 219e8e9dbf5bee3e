#include <utility>

#include "solver/command.hpp"
#include "solver/implicit/implicit.hpp"

int main(int argc, char** argv) {
  using namespace phasecast;
  const auto by_method = [](const Problem& problem, SolverState state) {
    const bool implicit = problem.stepping.method == Method::implicit;
    return (implicit ? make_implicit_integrator : make_explicit_integrator)(problem, std::move(state));
  };
  return simulate_command(argc, argv, SolverWorker::implicit,
                          [&](const Communicator& /*world*/, const Work& work) { work(by_method, ""); });
}
