#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>

namespace phasecast {

/// What a trajectory has taken so far. It goes into the shard's provenance.
struct Counts {
  std::int64_t steps = 0;
  std::int64_t rejected = 0;
  std::int64_t stages = 0;        ///< Sweeps of the operator, or an implicit method's linear iterations.
  double largest_mass_error = 0;  ///< Of one adaptive step's mean composition, before it was removed.
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Counts, steps, rejected, stages, largest_mass_error)

}  // namespace phasecast
