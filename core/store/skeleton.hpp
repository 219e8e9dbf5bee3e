#pragma once

#include <filesystem>

#include "core/config/simulation.hpp"
#include "core/json.hpp"

namespace phasecast {

// Parallel HDF5 mishandles variable-length strings, so one rank writes them all, before and after the frames.

/// Creates a shard in The Well's layout, with no frames yet. `parallel` says that several ranks will fill it.
void create_skeleton(const std::filesystem::path& file, const SimulationConfig& config, bool parallel);

/// Adds each member of `records`, as JSON text, to the attributes of /provenance.
void add_provenance(const std::filesystem::path& file, const Json& records);

}  // namespace phasecast
