#pragma once

#include <memory>

#include "learn/forecast/course.hpp"
#include "solver/integrator.hpp"

namespace phasecast::learn {

/// The adaptive method stands in for the implicit.
SteppingConfig explicit_stepping(SteppingConfig stepping);

/// The solver from a valid frame, on one rank, by `explicit_stepping`. Needs a KokkosRuntime.
class SolverRun final : public Course {
 public:
  /// The adaptive method tries `first_step`, if given, in place of its own cautious one.
  SolverRun(const Communicator& alone, const SimulationConfig& config, const Frame& start, double first_step = 0);

  Frame at(double lead) override;
  Json counts() const override { return Json::object(); }

 private:
  Problem problem_;
  int fields_;
  std::unique_ptr<Integrator> integrator_;
};

/// The nearest frame to `forecast` that has these `means` and from which the solver can start, with no fraction below
/// `least`.
Frame make_valid(const Model& model, const Frame& forecast, std::span<const double> means, double least = 1e-3);

/// The same simulation by the adaptive method, at this tolerance.
SimulationConfig with_tolerance(SimulationConfig config, double tolerance);

}  // namespace phasecast::learn
