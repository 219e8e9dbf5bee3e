#pragma once

#include <petscksp.h>

#include <array>

#include "solver/implicit/petsc_grid.hpp"
#include "solver/operator/decay_rates.hpp"

namespace phasecast {

/// Approximates shift - dF/dc, for each field, by shift (1 + a L) (1 + b L), where L is the negative
/// Laplacian, and inverts each factor by one cycle of algebraic multigrid. Iterations then depend
/// on the step and the physics, but not on the spacing. The factors' options start with -factor_.
class Preconditioner {
 public:
  explicit Preconditioner(const PetscGrid& grid);

  /// Makes this the default of `solver`, which it must outlive.
  void attach(KSP solver);

  /// Takes effect at the next application.
  void update(double shift, const DecayRates& rates);

 private:
  struct Factor {
    double wanted = 0;
    double built = 0;
    Owned<Mat, MatDestroy> matrix;
    Owned<KSP, KSPDestroy> solver;
  };

  void rebuild(Factor& factor) const;
  void apply(Vec residual, Vec result);

  const PetscGrid& grid_;
  double shift_ = 1;
  Owned<Mat, MatDestroy> laplacian_;
  Owned<Vec, VecDestroy> field_;
  Owned<Vec, VecDestroy> between_;
  std::array<Factor, 2> factors_;
};

}  // namespace phasecast
