#include "campaign/run/room.hpp"

#include <cstdlib>
#include <set>
#include <string_view>

namespace phasecast::campaign {
namespace {

bool trains_on_cpus() {
  const char* device = std::getenv("PHASECAST_DEVICE");
  return device == nullptr || *device == '\0' || std::string_view(device) == "cpu";
}

}  // namespace

void require_shard_space(const Campaign& campaign, const std::filesystem::path& root) {
  std::set<TaskIndex> seen;  // Data sets may overlap.
  double bytes = 0;
  for (const Point& point : campaign.data.points) {
    if (point.config.compression > 0) continue;
    for (const Trajectory& trajectory : point.trajectories) {
      const Task& task = campaign.tasks[trajectory.task];
      if (seen.insert(trajectory.task).second && !std::filesystem::exists(root / task.folder())) bytes += task.bytes;
    }
  }
  require_space(root, bytes);
}

void require_task_memory(const TaskGraph& tasks, const std::vector<bool>& finished, const MemoryLimit& limit) {
  const Task* largest = nullptr;
  for (TaskIndex index = 0; index < tasks.size(); ++index) {
    const Task& task = tasks[index];
    if (finished[index] || (task.stage == Stage::train && !trains_on_cpus())) continue;
    if (largest == nullptr || task.memory > largest->memory) largest = &task;
  }
  if (largest == nullptr) return;
  require_memory(largest->memory, largest->description(),
                 "make it smaller, or give it more ranks and use `phasecast submit`", limit);
}

double likely_memory(const Task& task) {
  const bool simulates = task.stage == Stage::simulate || task.stage == Stage::summarise;
  const double program = simulates ? 35e6 : 200e6;  // The second is mostly LibTorch.
  return task.resources.ranks * program + (simulates ? 1.25 : 2) * task.memory;
}

}  // namespace phasecast::campaign
