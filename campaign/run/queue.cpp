#include "campaign/run/queue.hpp"

#include <algorithm>

namespace phasecast::campaign {

TaskQueue::TaskQueue(const TaskGraph& tasks, const std::vector<bool>& finished, int cores)
    : tasks_(tasks),
      cores_(cores),
      dependents_(tasks.size()),
      inputs_missing_(tasks.size()),
      chain_seconds_(tasks.size()),
      alone_(tasks.size()) {
  for (TaskIndex task = tasks.size(); task-- > 0;) {
    if (finished[task]) continue;
    chain_seconds_[task] += tasks[task].core_seconds / cores_of(task);
    for (const TaskIndex input : tasks[task].inputs) {
      if (finished[input]) continue;
      dependents_[input].push_back(task);
      ++inputs_missing_[task];
      chain_seconds_[input] = std::max(chain_seconds_[input], chain_seconds_[task]);
    }
    if (inputs_missing_[task] == 0) make_ready(task);
  }
}

int TaskQueue::cores_of(TaskIndex task) const {
  const Resources& resources = tasks_[task].resources;
  return resources.gpu ? cores_ : std::min(resources.cores(), cores_);
}

TaskQueue::Kind TaskQueue::kind_of(TaskIndex task) const {
  return {cores_of(task), tasks_[task].resources.shares_a_worker() && !alone_[task]};
}

std::optional<TaskIndex> TaskQueue::take(int free_cores) {
  auto best = ready_.end();
  for (auto group = ready_.begin(); group != ready_.upper_bound({free_cores, true}); ++group) {
    if (best == ready_.end() || best->second.top() < group->second.top()) best = group;
  }
  return take_from(best);
}

std::optional<TaskIndex> TaskQueue::take_companion(TaskIndex taken) {
  const Kind kind = kind_of(taken);
  return take_from(kind.second ? ready_.find(kind) : ready_.end());
}

std::optional<TaskIndex> TaskQueue::take_from(Groups::iterator group) {
  if (group == ready_.end()) return std::nullopt;
  const TaskIndex task = group->second.top().second;
  group->second.pop();
  if (group->second.empty()) ready_.erase(group);
  return task;
}

void TaskQueue::finish(TaskIndex task) {
  for (const TaskIndex dependent : dependents_[task]) {
    if (--inputs_missing_[dependent] == 0) make_ready(dependent);
  }
}

void TaskQueue::make_ready(TaskIndex task) { ready_[kind_of(task)].emplace(chain_seconds_[task], task); }

void TaskQueue::make_ready_alone(TaskIndex task) {
  alone_[task] = true;
  make_ready(task);
}

}  // namespace phasecast::campaign
