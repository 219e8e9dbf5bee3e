#pragma once

#include <span>

#include "core/physics/model.hpp"
#include "solver/grid/halo.hpp"
#include "solver/operator/stage.hpp"
#include "solver/stepping/chebyshev.hpp"

namespace phasecast {

/// How stages are grouped and tiled. No choice here changes a result's bits.
struct Blocking {
  int stages;    ///< Per halo exchange and pass through memory; ghosts are `Stage::reach` times as deep.
  Extents tile;  ///< Slices, rows and columns that stay in cache for those stages; columns in whole lines.

  static Blocking choose(const Partition& partition, const LinearSystem& system);
};

/// Runs a ChebyshevPlan over one block, several stages at a time.
class StageSweeps {
 public:
  StageSweeps(const Model& model, const Layout& layout, double spacing, const Blocking& blocking, Halo& halo);

  /// Collective. Returns the last iterate, which is valid in the owned cells until the next call.
  const Field<float>& solve(const ChebyshevPlan& plan, double gamma, const Field<float>& system);

 private:
  /// The cells of a group's first stage, and how its two ends along the slices move with each later one.
  struct Wedge {
    Box base;
    Index begin_shift;
    Index end_shift;
  };

  void run_group(std::span<const Stage> group);
  void run_wedge(std::span<const Stage> group, const Wedge& wedge, int thread) const;

  Layout layout_;
  Blocking blocking_;
  Halo& halo_;
  StageKernel kernel_;
  ReducedUnits units_;
  Field<float> x_;
  Field<float> older_;
  Index scratch_size_;
  Buffer<float> scratch_;
  std::vector<Stage> group_;
};

}  // namespace phasecast
