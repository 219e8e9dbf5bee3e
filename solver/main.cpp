#include "solver/command.hpp"

int main(int argc, char** argv) {
  return phasecast::simulate_command(argc, argv, false, phasecast::make_explicit_integrator);
}
