#pragma once

#include <optional>
#include <span>
#include <string>

#include "core/import/physics.hpp"

namespace phasecast::importing {

/// Says which cell is the first that holds no composition, and why, in terms of the file's own values.
/// `values` are [field][x][y][z], with or without the last fraction.
std::optional<std::string> find_fault(const SimulationConfig& config, const Rescaling& rescaling,
                                      std::span<const float> values);

}  // namespace phasecast::importing
