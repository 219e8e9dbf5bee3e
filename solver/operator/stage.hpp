#pragma once

#include "solver/grid/field.hpp"
#include "solver/operator/linear_system.hpp"

namespace phasecast {

/// One Chebyshev stage of a trajectory's linear solve (I - gamma J) x = r:
///
///   older = x + momentum (x - older) + weight S (r - x + gamma J x)
///
/// where S adds `smoothing` times a cell's two neighbours to it, along each axis in turn.
/// The first stage takes both iterates to be zero, and sets `x` to that. All is in ReducedUnits.
struct Stage {
  static constexpr Index reach = 3;

  Cells<float> system;  ///< A LinearSystem.
  Cells<float> x;
  Cells<float> older;
  bool first;
  float momentum;
  float weight;
  float smoothing;
  float gamma;
  Symmetric<float, 2> kappa;
  Symmetric<float, 2> mobility;  ///< If constant.
};

/// Applies a stage to a tile whose columns start and end on lines. It needs `reach` valid cells
/// around those that are to come out valid; the others come out as rubbish that harms nothing.
using StageKernel = void (*)(const Stage& stage, const Layout& layout, const Box& tile, float* scratch);

StageKernel stage_kernel(const LinearSystem& system, int dimensions);

/// The floats of scratch that a kernel needs for tiles up to this size.
constexpr Index stage_scratch(int fields, Index tile_rows, Index tile_columns) {
  return fields * (5 * (tile_rows + 4) + 4) * (tile_columns + 4 * line);
}

}  // namespace phasecast
