#pragma once

#include <memory>
#include <vector>

#include "solver/device/batch.hpp"

namespace phasecast::device {

/// Makes the adaptive and Euler integrators on the device, which give the bits of make_explicit_integrator's.
/// Adaptive ones that can share a Batch do. Needs a Runtime.
class Integrators {
 public:
  explicit Integrators(Transport transport) : transport_(transport) {}

  std::unique_ptr<Integrator> operator()(const Problem& problem, SolverState state);

 private:
  Transport transport_;
  std::vector<std::weak_ptr<Batch>> batches_;
};

}  // namespace phasecast::device
