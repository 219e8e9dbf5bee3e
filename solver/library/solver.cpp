#include <fmt/core.h>

#include <cfenv>
#include <cmath>
#include <phasecast/solver.hpp>

#include "core/config/load.hpp"
#include "solver/initial/start.hpp"
#include "solver/integrator.hpp"

namespace phasecast {
namespace {

/// Sets aside the caller's rounding mode, its traps, and the flushing to zero that -ffast-math brings.
class DefaultArithmetic {
 public:
  DefaultArithmetic() {
    std::fegetenv(&callers_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultArithmetic() { std::fesetenv(&callers_); }
  DefaultArithmetic(const DefaultArithmetic&) = delete;
  DefaultArithmetic& operator=(const DefaultArithmetic&) = delete;

 private:
  std::fenv_t callers_{};
};

SimulationConfig read_together(const Communicator& ranks, std::string_view file,
                               std::span<const std::string_view> overrides) {
  SimulationConfig config;
  ranks.together([&] { config = read_simulation(load_settings(file, {overrides.begin(), overrides.end()})); });
  return config;
}

}  // namespace

struct [[gnu::visibility("hidden")]] Solver::State {
  Communicator ranks;
  SimulationConfig config;
  Problem problem;
  double time;
  std::vector<double> values;
  std::unique_ptr<Integrator> integrator;

  State(MPI_Comm communicator, std::string_view file, std::span<const std::string_view> overrides)
      : ranks(communicator),
        config(read_together(ranks, file, overrides)),
        problem(ranks, config.model, config.grid, config.stepping),
        time(config.schedule.start) {
    ranks.together([&] { values = initial_fields(config, problem.partition.owned()); });
    integrator = make_explicit_integrator(problem, starting_state(time, values));
  }
};

Solver::Solver(MPI_Comm ranks, std::string_view file, std::span<const std::string_view> overrides) {
  const DefaultArithmetic arithmetic;
  state_ = new State(ranks, file, overrides);
}

Solver::~Solver() { delete state_; }

void Solver::advance_to(double time) {
  const DefaultArithmetic arithmetic;
  if (!std::isfinite(time) || time < state_->time) {
    throw InputError(fmt::format("cannot advance from t = {} to t = {}", state_->time, time));
  }
  state_->integrator->advance_to(time);
  state_->integrator->sample(time, std::span(state_->values));
  state_->time = time;
}

double Solver::time() const { return state_->time; }

int Solver::fields() const { return state_->config.model.fields(); }

Solver::Cells Solver::grid_size() const { return state_->config.grid.size; }

Solver::Cells Solver::block_offset() const { return state_->problem.partition.owned().offset; }

Solver::Cells Solver::block_size() const { return state_->problem.partition.owned().size; }

std::span<const double> Solver::values() const { return state_->values; }

}  // namespace phasecast
