#pragma once

#include <set>
#include <string>
#include <vector>

#include "campaign/slurm/site.hpp"

namespace phasecast::campaign::slurm {

inline constexpr std::string_view report_batch = "report";

/// One job array: tasks of one stage and size, none of which needs another.
struct Batch {
  std::string name;
  const JobSettings* settings = nullptr;
  Resources resources{};                         ///< Of each task.
  int slots = 1;                                 ///< The tasks that one job runs at a time.
  std::vector<std::vector<TaskIndex>> shares{};  ///< One for each job.
  std::set<std::size_t> after{};                 ///< Earlier batches that make its inputs...
  std::set<std::string> after_arrays{};          ///< ...and arrays already in the queue that do.

  int cores() const { return slots * resources.cores(); }
  int nodes() const;
  std::size_t tasks() const;
};

/// What is to become of a task.
struct Need {
  bool submit = false;
  std::string array{};  ///< If it is already in the queue.
};

/// Deals the tasks to submit among at most `most_jobs` jobs. Each batch follows those it needs, and the last is
/// the report's.
std::vector<Batch> arrange_batches(const TaskGraph& tasks, const std::vector<Need>& needs, const Site& site,
                                   std::size_t most_jobs);

}  // namespace phasecast::campaign::slurm
