#pragma once

#include <cmath>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "campaign/plan/task.hpp"

namespace phasecast::campaign {

/// What tasks run on: this machine's cores, or a SLURM job's.
struct Allocation {
  int cores = 0;
  double memory = INFINITY;
  std::vector<std::string> launcher{};         ///< As for `launch`.
  std::optional<double> checkpoint_seconds{};  ///< The workers' default if unset.
  double grace_seconds = INFINITY;             ///< For the workers to write checkpoints, once asked to stop.
  std::string job{};                           ///< For the tasks' records.
};

struct Outcome {
  bool stopped = false;      ///< A signal left tasks undone.
  bool lost_inputs = false;  ///< A finished task's product proved damaged, and was set aside to be made again.
};

/// Runs every task that is not `skipped`, each as soon as its inputs, cores and memory are there, and leaves it a log
/// and a record. A crash is tried again; a failure stops only the tasks that depend on it. Call `hold_signals` first:
/// on one of them it has the workers write checkpoints.
Outcome execute_tasks(const TaskGraph& tasks, const std::filesystem::path& root, const std::vector<bool>& skipped,
                      const Allocation& allocation);

}  // namespace phasecast::campaign
