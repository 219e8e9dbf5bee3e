#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <vector>

#include "campaign/plan/tag.hpp"
#include "campaign/plan/task.hpp"
#include "core/config/simulation.hpp"
#include "core/physics/stability.hpp"
#include "core/store/data_set.hpp"

namespace phasecast::campaign {

enum class Split { train, valid, test };

struct Trajectory {
  Split split = Split::train;
  std::int64_t seed = 0;
  TaskIndex task = 0;
};

/// One point of a data set's sweep: simulations that differ only in their seed.
struct Point : Tag {
  SimulationConfig config;
  std::string
      origin;  ///< Identifies its physics, grid and start: with a seed, a trajectory, whichever times are stored.
  std::optional<Stability> stability;
  Resources resources{};
  bool held_out = false;
  bool is_stored = false;  ///< Whether its shards exist already, outside the campaign.
  std::vector<Trajectory> trajectories{};

  std::vector<Trajectory> in(Split split) const;
};

/// Paths from the campaign's folder, and the task whose product each one is.
using Links = std::map<std::filesystem::path, TaskIndex>;

struct DataSets {
  std::vector<Point> points;
  Links well_files;
};

/// Reads the section `data`, and adds its simulations and statistics to `tasks`.
DataSets plan_data_sets(const Setting& section, TaskGraph& tasks);

/// Whether rising `times` include this one, to rounding.
bool includes_time(const std::vector<double>& times, double time);

}  // namespace phasecast::campaign
