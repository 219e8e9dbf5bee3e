#pragma once

#include <nlohmann/json.hpp>

namespace phasecast {

using Summary = nlohmann::ordered_json;

/// Prints a line for each member, and a table for each list of maps.
void print_summary(const Summary& summary);

}  // namespace phasecast
