#pragma once

#include <nlohmann/json.hpp>
#include <vector>

#include "core/json.hpp"

namespace phasecast {

/// All that an integrator needs to go on as if it had never stopped, for one rank's block of cells.
/// It does not depend on the partition, so a run can resume on any number of ranks.
struct SolverState {
  std::vector<double> fields;  ///< [field][x][y][z], at the integrator's own time.
  std::vector<float> history;  ///< [array][x][y][z]: any number of arrays, or none.
  Json controller;             ///< Time, step control and "counts"; the same on every rank.
};

}  // namespace phasecast
