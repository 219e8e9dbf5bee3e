#pragma once

#include <string>

#include "core/config/simulation.hpp"

namespace phasecast {

/// Identifies the field that `initial.file` holds; empty for other starts.
std::string start_digest(const InitialConfig& initial);

}  // namespace phasecast
