#include "solver/implicit/petsc_grid.hpp"

#include <vector>

#include "solver/grid/halo.hpp"
#include "solver/operator/operator.hpp"

namespace phasecast {
namespace {

/// Runs body(place in a field's array, field, place in a vector), whose fields alternate cell by cell.
template <class Body>
void for_unknowns(const Layout& layout, int fields, const Body& body) {
  for_rows("phasecast::implicit::copy", layout.box(), [=](Index slice, Index row) {
    for (int field = 0; field < fields; ++field) {
      each_column({0, layout.size[columns]}, [&](Index k) {
        body(layout.offset(slice, row) + k, field, (layout.packed_offset(slice, row) + k) * fields + field);
      });
    }
  });
}

}  // namespace

// PETSc's first axis is the contiguous one, and its ranks run fastest along it: ours reversed.
PetscGrid::PetscGrid(const Partition& partition, const Layout& layout, int fields) : layout_(layout), fields_(fields) {
  std::array<std::vector<PetscInt>, 3> extents{{{1}, {1}, {1}}};
  for (int axis = 0; axis < 3; ++axis) {
    if (!layout.has(axis)) continue;
    const int of_grid = layout.grid_axis(axis);
    origin_[axis] = partition.owned().offset[of_grid];
    whole_[axis] = partition.grid().size[of_grid];
    walled_[axis] = partition.grid().boundary[of_grid] == Boundary::no_flux;
    const std::vector<Index> sizes = partition.extents(of_grid);
    extents[axis].assign(sizes.begin(), sizes.end());
  }
  const auto boundary = [&](int axis) { return walled_[axis] ? DM_BOUNDARY_NONE : DM_BOUNDARY_PERIODIC; };
  const auto size = [&](int axis) { return static_cast<PetscInt>(whole_[axis]); };
  const auto blocks = [&](int axis) { return static_cast<PetscInt>(extents[axis].size()); };
  check(DMDACreate3d(PETSC_COMM_WORLD, boundary(columns), boundary(rows), boundary(slices), DMDA_STENCIL_BOX,
                     size(columns), size(rows), size(slices), blocks(columns), blocks(rows), blocks(slices), 1,
                     Operator::reach, extents[columns].data(), extents[rows].data(), extents[slices].data(),
                     one_field_.receive()));
  check(DMSetUp(one_field_));
  check(DMDACreateCompatibleDMDA(one_field_, fields, all_fields_.receive()));
  check(DMGetLocalToGlobalMapping(one_field_, &numbering_));
  check(DMDAGetGhostCorners(one_field_, &ghosted_origin_[columns], &ghosted_origin_[rows], &ghosted_origin_[slices],
                            &ghosted_size_[columns], &ghosted_size_[rows], &ghosted_size_[slices]));
}

PetscInt PetscGrid::number(const Extents& cell, const Extents& offset) const {
  PetscInt local = 0, global = 0;
  for (int axis = 0; axis < 3; ++axis) {
    Index index = origin_[axis] + cell[axis] + offset[axis];
    if (walled_[axis] && (index < 0 || index >= whole_[axis])) index = image_of(index, whole_[axis], false);
    local = local * ghosted_size_[axis] + static_cast<PetscInt>(index) - ghosted_origin_[axis];
  }
  check(ISLocalToGlobalMappingApply(numbering_, 1, &local, &global));
  return global;
}

void PetscGrid::create_matrix(int unknowns, int cells_per_row, Mat* matrix) const {
  const auto local = static_cast<PetscInt>(layout_.cells() * unknowns);
  check(MatCreate(PETSC_COMM_WORLD, matrix));
  check(MatSetSizes(*matrix, local, local, PETSC_DETERMINE, PETSC_DETERMINE));
  check(MatSetBlockSize(*matrix, unknowns));
  check(MatSetType(*matrix, MATAIJ));
  const PetscInt per_row = cells_per_row * unknowns;
  check(MatSeqAIJSetPreallocation(*matrix, std::min(per_row, local), nullptr));
  check(MatMPIAIJSetPreallocation(*matrix, std::min(per_row, local), nullptr, per_row, nullptr));
}

void PetscGrid::copy(Vec from, const Field<double>& to) const {
  const double* values = nullptr;
  check(VecGetArrayRead(from, &values));
  for_unknowns(layout_, fields_,
               [values, cells = to.cells()](Index at, int field, Index place) { cells[field][at] = values[place]; });
  check(VecRestoreArrayRead(from, &values));
}

void PetscGrid::copy(const Field<double>& from, Vec to) const {
  double* values = nullptr;
  check(VecGetArrayWrite(to, &values));
  for_unknowns(layout_, fields_,
               [values, cells = from.cells()](Index at, int field, Index place) { values[place] = cells[field][at]; });
  check(VecRestoreArrayWrite(to, &values));
}

}  // namespace phasecast
