#include "solver/command.hpp"
#include "solver/implicit/implicit.hpp"

int main(int argc, char** argv) {
  return phasecast::simulate_command(argc, argv, true, phasecast::make_implicit_integrator);
}
