#pragma once

#include "core/config/form.hpp"

namespace phasecast {

inline const Names boundary_names{"periodic", "no_flux"};
inline const Names method_names{"adaptive", "euler", "implicit"};

inline constexpr Range solver_tolerances{.lowest = 1e-12, .highest = 1e-2};

/// The keys of a simulation's file.
const Form& simulation_form();

}  // namespace phasecast
