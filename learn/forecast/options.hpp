#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace phasecast::learn {

struct ForecastOptions {
  std::vector<std::string> models;              ///< Names or paths. Several are an ensemble.
  std::filesystem::path from;                   ///< A shard or an .npy field.
  std::vector<std::filesystem::path> previous;  ///< The .npy fields before `from`, oldest first.
  std::optional<double> at;                     ///< A shard's last time, or 0 for a field, if unset.
  double duration = 0;
  std::vector<std::string> assignments;  ///< To the physics of a field.
  std::filesystem::path out;
  bool quiet = false;

  // Leap models only.
  std::optional<double> leap;
  std::optional<double> save_every;
  bool hybrid = false;
  std::optional<double> tolerance;  ///< The hybrid's.
};

}  // namespace phasecast::learn
