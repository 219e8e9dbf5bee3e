#pragma once

#include <filesystem>
#include <vector>

namespace phasecast {

/// The files named *.h5 in a folder and all its subfolders, sorted.
std::vector<std::filesystem::path> find_shards(const std::filesystem::path& folder);

/// Writes The Well's stats.yaml for these training shards, reading one frame at a time.
void write_statistics(const std::vector<std::filesystem::path>& shards, const std::filesystem::path& file);

}  // namespace phasecast
