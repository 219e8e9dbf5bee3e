#pragma once

#include <functional>
#include <span>

#include "core/physics/model.hpp"
#include "solver/grid/field.hpp"

namespace phasecast {

/// How one cell's rates depend on the compositions of the cell at `offset` (slices, rows, columns).
struct Coupling {
  Extents offset;
  Matrix<double, 2> slope;  ///< [rate][composition]; a binary model uses the first entry.
};

using JacobianRow = std::function<void(const Extents& cell, std::span<const Coupling> couplings)>;

/// Gives every owned cell's exact row of dF/dc, by evaluating the stencil on Duals. Offsets may
/// reach into the ghosts, which `c` needs two layers of.
void visit_jacobian(const Model& model, const Layout& layout, double spacing, const Field<double>& c,
                    const JacobianRow& visit);

}  // namespace phasecast
