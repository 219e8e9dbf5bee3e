#pragma once

#include <petscdmda.h>

#include <array>

#include "solver/grid/field.hpp"
#include "solver/grid/partition.hpp"
#include "solver/implicit/petsc.hpp"

namespace phasecast {

/// A DMDA with the same blocks as a Partition, so that vectors pass to and from Fields without messages.
class PetscGrid {
 public:
  PetscGrid(const Partition& partition, const Layout& layout, int fields);

  DM dm() const { return all_fields_; }
  const Layout& layout() const { return layout_; }
  int fields() const { return fields_; }

  /// PETSc's number for the cell `offset` away from an owned one, wrapped or mirrored at the grid's ends.
  PetscInt number(const Extents& cell, const Extents& offset = {}) const;

  /// An empty square matrix with `unknowns` per cell, each coupled to at most `cells_per_row` cells.
  void create_matrix(int unknowns, int cells_per_row, Mat* matrix) const;

  void copy(Vec from, const Field<double>& to) const;
  void copy(const Field<double>& from, Vec to) const;

 private:
  Layout layout_;
  int fields_;
  Extents origin_{};  ///< Of the block, by local axis.
  Extents whole_{1, 1, 1};
  std::array<bool, 3> walled_{true, true, true};
  Owned<DM, DMDestroy> one_field_;
  Owned<DM, DMDestroy> all_fields_;
  ISLocalToGlobalMapping numbering_ = nullptr;  ///< The DMDA owns it.
  std::array<PetscInt, 3> ghosted_origin_{};
  std::array<PetscInt, 3> ghosted_size_{};
};

}  // namespace phasecast
