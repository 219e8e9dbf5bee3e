#pragma once

#include <array>
#include <filesystem>
#include <vector>

#include "core/analysis/measures.hpp"

namespace phasecast {

class Shard;

/// Refuses a shard that has none: a checkpoint, or a run that diverged at once.
void require_frames(const Shard& shard);

inline constexpr std::array split_names{"train", "valid", "test"};

/// The files named *.h5 in a folder and its subfolders, sorted. Unfinished work, in folders named *.work, is left out.
std::vector<std::filesystem::path> find_shards(const std::filesystem::path& folder);

/// What The Well's stats.yaml holds.
class Statistics {
 public:
  /// Takes each trajectory's frames in order.
  void add(const Frame& frame, bool starts_trajectory);

  void write(const std::filesystem::path& file) const;

 private:
  std::vector<Moments> values_, changes_;
  Frame previous_;
};

/// Writes The Well's stats.yaml for these training shards, reading one frame at a time.
void write_statistics(const std::vector<std::filesystem::path>& shards, const std::filesystem::path& file);

}  // namespace phasecast
