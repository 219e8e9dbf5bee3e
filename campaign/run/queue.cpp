#include "campaign/run/queue.hpp"

#include <algorithm>

namespace phasecast::campaign {

TaskQueue::TaskQueue(const TaskGraph& tasks, const std::vector<bool>& finished, int cores)
    : tasks_(tasks),
      cores_(cores),
      dependents_(tasks.size()),
      inputs_missing_(tasks.size()),
      chain_seconds_(tasks.size()) {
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

int TaskQueue::cores_of(TaskIndex task) const { return std::min(tasks_[task].resources.cores(), cores_); }

std::optional<TaskIndex> TaskQueue::take(int free_cores) {
  auto best = ready_.end();
  for (auto group = ready_.begin(); group != ready_.upper_bound(free_cores); ++group) {
    if (best == ready_.end() || best->second.top() < group->second.top()) best = group;
  }
  if (best == ready_.end()) return std::nullopt;
  const TaskIndex task = best->second.top().second;
  best->second.pop();
  if (best->second.empty()) ready_.erase(best);
  return task;
}

void TaskQueue::finish(TaskIndex task) {
  for (const TaskIndex dependent : dependents_[task]) {
    if (--inputs_missing_[dependent] == 0) make_ready(dependent);
  }
}

void TaskQueue::make_ready(TaskIndex task) { ready_[cores_of(task)].emplace(chain_seconds_[task], task); }

}  // namespace phasecast::campaign
