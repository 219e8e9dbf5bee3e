#include "learn/hybrid/solver_run.hpp"

#include "core/analysis/projection.hpp"

namespace phasecast::learn {
namespace {

SolverState state_of(const Frame& start, double first_step) {
  SolverState state = starting_state(0, {start.values.begin(), start.values.end()});
  if (first_step > 0) state.controller["proposal"] = first_step;
  return state;
}

}  // namespace

SteppingConfig explicit_stepping(SteppingConfig stepping) {
  if (stepping.method == Method::implicit) stepping.method = Method::adaptive;
  return stepping;
}

SolverRun::SolverRun(const Communicator& alone, const SimulationConfig& config, const Frame& start, double first_step)
    : problem_(alone, config.model, config.grid, explicit_stepping(config.stepping)),
      fields_(start.fields),
      integrator_(make_explicit_integrator(problem_, state_of(start, first_step))) {}

Frame SolverRun::at(double lead) {
  const Grid& grid = problem_.partition.grid();
  Frame frame{grid.size, fields_, std::vector<float>(fields_ * grid.cells())};
  integrator_->advance_to(lead);
  integrator_->sample(lead, std::span(frame.values));
  return frame;
}

Frame make_valid(const Model& model, const Frame& forecast, std::span<const double> means, double least) {
  const std::vector<double> values = project(model, forecast, means, least);
  return {forecast.size, forecast.fields, {values.begin(), values.end()}};
}

SimulationConfig with_tolerance(SimulationConfig config, double tolerance) {
  config.stepping = {.tolerance = tolerance};
  return config;
}

}  // namespace phasecast::learn
