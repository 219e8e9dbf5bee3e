#pragma once

#include <map>
#include <optional>
#include <queue>
#include <vector>

#include "campaign/plan/task.hpp"

namespace phasecast::campaign {

/// Hands out unfinished tasks once their inputs are finished, the head of the longest chain first.
class TaskQueue {
 public:
  /// A task that wants more than `cores` takes them all, and so does one on GPUs, to have those to itself.
  TaskQueue(const TaskGraph& tasks, const std::vector<bool>& finished, int cores);

  int cores_of(TaskIndex task) const;

  /// The most urgent task that is ready and fits.
  std::optional<TaskIndex> take(int free_cores);

  /// Another ready task that can share a worker with one that was taken.
  std::optional<TaskIndex> take_companion(TaskIndex taken);

  /// Releases the tasks that waited for this one. Those that need a failed task are never handed out.
  void finish(TaskIndex task);

  /// Hands out again a task that was taken.
  void make_ready(TaskIndex task);

  /// The same, but from now on it shares no worker.
  void make_ready_alone(TaskIndex task);

 private:
  using Kind = std::pair<int, bool>;  ///< Cores, and whether it shares a worker.
  using Groups = std::map<Kind, std::priority_queue<std::pair<double, TaskIndex>>>;

  Kind kind_of(TaskIndex task) const;
  std::optional<TaskIndex> take_from(Groups::iterator group);

  const TaskGraph& tasks_;
  int cores_;
  std::vector<std::vector<TaskIndex>> dependents_;
  std::vector<std::size_t> inputs_missing_;
  std::vector<double> chain_seconds_;  ///< From a task's start to the campaign's end.
  std::vector<bool> alone_;
  Groups ready_;
};

}  // namespace phasecast::campaign
