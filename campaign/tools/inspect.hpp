#pragma once

#include <filesystem>
#include <optional>

namespace phasecast {

struct InspectRequest {
  std::filesystem::path path;
  std::optional<double> at;
  bool all = false;
  bool json = false;
};

/// Prints on standard output. Of a folder it lists every shard, and then fails if any was unreadable.
void inspect(const InspectRequest& request);

}  // namespace phasecast
