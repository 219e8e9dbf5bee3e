#pragma once

#include <string>
#include <vector>

#include "core/json.hpp"
#include "core/store/shard.hpp"

namespace phasecast {

/// Refuses `found` unless it was made from these settings and this origin, naming each key that differs.
/// The path of the initial file does not count, since `origin` identifies its contents; nor do `ignored`
/// keys such as "time.end". `remedy` ends the message.
void require_same_run(const Shard& found, const SimulationConfig& config, const Json& origin,
                      const std::vector<std::string>& ignored, const std::string& remedy);

}  // namespace phasecast
