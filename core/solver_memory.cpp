#include "core/solver_memory.hpp"

namespace phasecast {
namespace {

constexpr double floats = sizeof(float), doubles = sizeof(double);
constexpr double increments = 4;

double implicit_bytes(double fields, int dimensions, const SteppingConfig& stepping) {
  constexpr double matrix_entry = doubles + sizeof(int), vectors = 24, multigrid = 300;
  const double jacobian = fields * fields * (dimensions == 2 ? 13 : 25), laplacians = 3 * (2 * dimensions + 1);
  // Options may choose a leaner preconditioner.
  return matrix_entry * (jacobian + laplacians) + vectors * doubles * fields +
         (stepping.petsc_options.empty() ? multigrid : 0);
}

}  // namespace

double integrator_bytes(const Model& model, int dimensions, const SteppingConfig& stepping, bool on_gpu) {
  const double fields = model.fields();
  if (stepping.method == Method::implicit) return implicit_bytes(fields, dimensions, stepping);
  const bool euler = stepping.method == Method::euler;
  const double state = fields * (doubles + (euler ? 0 : increments * floats));
  if (on_gpu) return state;
  if (euler) return state + 3 * fields * doubles;
  const double prediction_and_iterates = fields * (doubles + 2 * floats);
  const double residuals_and_curvatures = (3 * fields - 1) * floats;
  return state + prediction_and_iterates + residuals_and_curvatures;
}

double simulation_bytes(const SimulationConfig& config, bool on_gpu) {
  const double frame_and_final_state = config.model.fields() * (floats + doubles);
  return integrator_bytes(config.model, config.grid.dimensions, config.stepping, on_gpu) + frame_and_final_state;
}

}  // namespace phasecast
