#include "solver/integrator.hpp"

#include <algorithm>
#include <utility>

#include "solver/stepping/adaptive.hpp"
#include "solver/stepping/euler.hpp"

namespace phasecast {
namespace {

Partition partition_over(const Communicator& ranks, const Grid& grid) {
  try {
    return {grid, ranks.size(), ranks.rank()};
  } catch (const InputError& error) {
    throw CollectiveError(error.what(), error.code());
  }
}

}  // namespace

void Integrator::sample(double /*time*/, std::span<float> values) { std::ranges::copy(state().fields, values.begin()); }
void Integrator::sample(double /*time*/, std::span<double> values) {
  std::ranges::copy(state().fields, values.begin());
}

const SolverState& Integrator::state() {
  update_state();
  return state_;
}

SolverState Integrator::release() {
  update_state();
  return std::move(state_);
}

Problem::Problem(const Communicator& communicator, const Model& physics, const Grid& grid, SteppingConfig method)
    : ranks(communicator), model(physics), partition(partition_over(communicator, grid)), stepping(std::move(method)) {}

SolverState starting_state(double time, std::vector<double> fields) {
  return {.fields = std::move(fields), .history = {}, .controller = {{"time", time}}};
}

std::unique_ptr<Integrator> make_explicit_integrator(const Problem& problem, SolverState state) {
  switch (problem.stepping.method) {
    case Method::adaptive:
      return make_adaptive(problem, std::move(state),
                           Blocking::choose(problem.partition, LinearSystem::of(problem.model)));
    case Method::euler:
      return make_euler(problem, std::move(state), make_host_euler_fields(problem));
    case Method::implicit:
      break;
  }
  throw CollectiveError("time.method: this command needs adaptive or euler", ExitCode::bad_input);
}

}  // namespace phasecast
