#include "solver/implicit/preconditioner.hpp"

#include <cmath>

namespace phasecast {

Preconditioner::Preconditioner(const PetscGrid& grid) : grid_(grid) {
  const Layout& layout = grid.layout();
  grid.create_matrix(1, 2 * layout.dimensions + 1, laplacian_.receive());
  for_each_cell({.size = layout.size}, [&](const Extents& cell) {
    const PetscInt row = grid.number(cell);
    for (int face = 0; face < 6; ++face) {
      if (!layout.has(face / 2)) continue;
      Extents offset{};
      offset[face / 2] = face % 2 == 0 ? -1 : 1;
      check(MatSetValue(laplacian_, row, row, 1, ADD_VALUES));
      check(MatSetValue(laplacian_, row, grid.number(cell, offset), -1, ADD_VALUES));
    }
  });
  check(MatAssemblyBegin(laplacian_, MAT_FINAL_ASSEMBLY));
  check(MatAssemblyEnd(laplacian_, MAT_FINAL_ASSEMBLY));
  check(MatCreateVecs(laplacian_, field_.receive(), between_.receive()));
  for (Factor& factor : factors_) {
    check(MatDuplicate(laplacian_, MAT_DO_NOT_COPY_VALUES, factor.matrix.receive()));
    check(MatSetOption(factor.matrix, MAT_SPD, PETSC_TRUE));
    check(MatSetOption(factor.matrix, MAT_SPD_ETERNAL, PETSC_TRUE));
    check(KSPCreate(PETSC_COMM_WORLD, factor.solver.receive()));
    check(KSPSetOptionsPrefix(factor.solver, "factor_"));
    check(KSPSetType(factor.solver, KSPPREONLY));
    check(KSPSetOperators(factor.solver, factor.matrix, factor.matrix));
    PC multigrid = nullptr;
    check(KSPGetPC(factor.solver, &multigrid));
    // hypre's cycle is accurate enough to be applied twice on the finest grids; PETSc's own is less so.
    check(PCSetType(multigrid, PetscDefined(HAVE_HYPRE) ? PCHYPRE : PCGAMG));
    check(KSPSetFromOptions(factor.solver));
  }
}

void Preconditioner::attach(KSP solver) {
  PC shell = nullptr;
  check(KSPGetPC(solver, &shell));
  check(PCSetType(shell, PCSHELL));
  check(PCShellSetName(shell, "two Helmholtz factors"));
  check(PCShellSetContext(shell, this));
  check(PCShellSetApply(shell, [](PC pc, Vec residual, Vec result) {
    return in_callback([&] {
      Preconditioner* self = nullptr;
      check(PCShellGetContext(pc, static_cast<void*>(&self)));
      self->apply(residual, result);
    });
  }));
}

void Preconditioner::update(double shift, const DecayRates& rates) {
  // 1 + sum L + product L^2, with the sum raised where that is needed for real factors.
  const double product = (rates.gradient.least + rates.gradient.most) / 2 / shift;
  const double half_sum = std::max(rates.bulk.most / 4 / shift, std::sqrt(product));
  shift_ = shift;
  factors_[0].wanted = half_sum + std::sqrt(std::max(0.0, half_sum * half_sum - product));
  factors_[1].wanted = product / factors_[0].wanted;
}

void Preconditioner::rebuild(Factor& factor) const {
  check(MatCopy(laplacian_, factor.matrix, SAME_NONZERO_PATTERN));
  check(MatScale(factor.matrix, factor.wanted));
  check(MatShift(factor.matrix, 1));
  factor.built = factor.wanted;
}

void Preconditioner::apply(Vec residual, Vec result) {
  constexpr double stale = 1.5;
  for (Factor& factor : factors_) {
    if (factor.wanted > stale * factor.built || factor.built > stale * factor.wanted) rebuild(factor);
  }
  PetscInt cells = 0;
  check(VecGetSize(field_, &cells));
  for (int field = 0; field < grid_.fields(); ++field) {
    double before = 0, after = 0;
    check(VecStrideGather(residual, field, field_, INSERT_VALUES));
    check(VecSum(field_, &before));
    check(KSPSolve(factors_[0].solver, field_, between_));
    check(KSPSolve(factors_[1].solver, between_, field_));
    // Exact factors would keep the mean. Keeping it here makes even a rough solve conserve mass.
    check(VecSum(field_, &after));
    check(VecShift(field_, (before - after) / cells));
    check(VecStrideScatter(field_, field, result, INSERT_VALUES));
  }
  check(VecScale(result, 1 / shift_));
}

}  // namespace phasecast
