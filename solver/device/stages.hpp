#pragma once

#include <vector>

#include "solver/device/kernels.hpp"

namespace phasecast::device {

/// One trajectory's linear solve. `stage` is Stage::common, with room for both iterates.
struct Solve {
  const ChebyshevPlan* plan;
  Stage stage;

  /// Where the iterate is after this many stages.
  Cells<float> iterate(std::size_t stages) const { return stages % 2 == 0 ? stage.x : stage.older; }
  Cells<float> result() const { return iterate(plan->stages.size()); }
};

/// Collective. Queues every stage of every plan, one launch for all that have a stage of that number.
/// Unless the domain is cut, the host neither waits nor copies between the first and the last.
void run_stages(Domain& domain, const LinearSystem& system, std::vector<Solve> solves);

}  // namespace phasecast::device
