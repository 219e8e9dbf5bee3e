#pragma once

#include <memory>
#include <vector>

#include "solver/device/domain.hpp"

namespace phasecast::device {

/// Trajectories of the adaptive method that share their launches. They have one grid and models of the
/// same types. Each keeps its own parameters, time, step and stage count, and the bits that it would have alone.
class Batch : public std::enable_shared_from_this<Batch> {
 public:
  Batch(const Problem& problem, Transport transport);

  bool admits(const Problem& problem) const;

  /// The batch lasts as long as any of its integrators.
  std::unique_ptr<Integrator> add(const Problem& problem, SolverState state);

 private:
  class Member;

  /// One attempt at a step for each member that waits. If that throws, so does the `step` of each.
  void attempt();
  void attempt(const std::vector<Member*>& members);

  Grid grid_;
  Model kind_;
  Domain domain_;
  std::vector<Member*> waiting_;
};

}  // namespace phasecast::device
