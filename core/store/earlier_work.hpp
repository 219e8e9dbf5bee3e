#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "core/config/simulation.hpp"

namespace phasecast {

/// The first frames of a closed shard.
struct Piece {
  std::string name;  ///< Within the work folder; empty for the finished shard that is being extended.
  std::size_t frames = 0;

  std::filesystem::path file(const std::filesystem::path& out) const;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Piece, name, frames)

/// What earlier runs have left for a simulation to build on.
struct EarlierWork {
  enum class Start { afresh, from_shard, from_checkpoint };

  bool complete = false;
  Start start = Start::afresh;
  std::vector<Piece> pieces;  ///< The frames so far, in order.

  std::size_t frames() const;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(EarlierWork, complete, start, pieces)

/// Looks only at the finished shard. Refuses one that this simulation neither is nor extends.
EarlierWork survey_shard(const std::filesystem::path& out, const SimulationConfig& config, const Json& origin);

/// Looks at the checkpoint too, for which the caller must hold the lock. A complete run has a checkpoint to
/// start from only if its extension is under way.
EarlierWork survey(const std::filesystem::path& out, const SimulationConfig& config, const Json& origin);

/// What to tell a user whose checkpoint is of no use.
std::string checkpoint_remedy(const std::filesystem::path& out);

}  // namespace phasecast
