#pragma once

#include <array>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "campaign/plan/task.hpp"

namespace phasecast::campaign::slurm {

/// How a cluster is to run the jobs of one stage. docs/cluster.md explains each key.
struct JobSettings {
  std::string partition;
  std::string account;
  std::string memory_per_core;
  std::vector<std::string> options;
  std::vector<std::string> modules;
  std::vector<std::string> setup;  ///< Shell commands, as the user wrote them.
  std::vector<std::pair<std::string, std::string>> environment;
  std::vector<std::string> launcher{"srun", "--mpi=pmix"};
  int cores_per_node = 32;
  int cores_per_pack = 32;
  int gpus_per_node = 0;
  int seconds = 4 * 3600;
  int warning_seconds = 300;
  double pack_seconds = 60;
  std::optional<double> checkpoint_seconds;
};

/// A site profile.
struct Site {
  std::array<JobSettings, stage_names.size()> stages;
  JobSettings report;
  int max_array = 100;
  int max_running = 0;  ///< Of each array; 0 for no limit.
  int max_jobs = 1000;

  const JobSettings& of(Stage stage) const { return stages[static_cast<int>(stage)]; }
};

/// With `ask_slurm`, nodes' cores and the time limit default to what each partition allows.
Site read_site(const Setting& profile, bool ask_slurm);

}  // namespace phasecast::campaign::slurm
