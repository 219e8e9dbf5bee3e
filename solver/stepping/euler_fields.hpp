#pragma once

#include <memory>
#include <span>

#include "solver/grid/largest.hpp"
#include "solver/integrator.hpp"
#include "solver/operator/decay_rates.hpp"

namespace phasecast {

/// How far cells are about to move, from where they are and from where they were a step ago.
struct Motion {
  Largest one_step;
  Largest two_steps;

  PHASECAST_POINTWISE void note(double before, double now, double ahead) {
    one_step.note(static_cast<float>(ahead - now));
    two_steps.note(static_cast<float>(ahead - before));
  }

  PHASECAST_POINTWISE void merge(const Motion& other) {
    one_step.merge(other.one_step);
    two_steps.merge(other.two_steps);
  }
};

/// The arrays of Euler's method, wherever they are kept. All ranks call every member together.
class EulerFields {
 public:
  virtual ~EulerFields() = default;

  virtual void load(std::span<const double> packed) = 0;
  virtual void store(std::span<double> packed) = 0;

  virtual DecayRates decay_rates() = 0;

  virtual void advance(double step) = 0;

  /// This rank's motion if it took another step, which it does not.
  virtual Motion look_ahead(double step) = 0;
};

std::unique_ptr<EulerFields> make_host_euler_fields(const Problem& problem);

}  // namespace phasecast
