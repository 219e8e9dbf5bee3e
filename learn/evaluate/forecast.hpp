#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/mpi/communicator.hpp"

namespace phasecast::learn {

struct ForecastOptions {
  std::filesystem::path model;
  std::filesystem::path from;                   ///< A shard or an .npy field.
  std::vector<std::filesystem::path> previous;  ///< The .npy fields before `from`, oldest first.
  std::optional<double> at;                     ///< A shard's last time, or 0 for a field, if unset.
  double duration = 0;
  std::vector<std::string> assignments;  ///< To the physics of a field.
  std::filesystem::path out;
  bool quiet = false;
};

/// Writes a shard of the start and of each forecast frame, made valid. Only the root works.
void forecast(const Communicator& world, const ForecastOptions& options);

}  // namespace phasecast::learn
