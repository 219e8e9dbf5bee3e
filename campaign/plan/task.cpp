#include "campaign/plan/task.hpp"

#include <fmt/core.h>

#include "core/digest.hpp"
#include "core/error.hpp"

namespace phasecast::campaign {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t id_digits = 16;
constexpr std::array<std::string_view, 4> products{"trajectory.h5", "stats.yaml", "model.safetensors",
                                                   "output/evaluation.json"};

}  // namespace

void check_task_count(const Setting& setting, double count) {
  if (count > most_tasks) setting.fail(fmt::format("gives {:.0f} tasks or more; the limit is {}", count, most_tasks));
}

Resources read_resources(const Setting& entry) {
  return {static_cast<int>(entry["ranks"].integer_or(1)), static_cast<int>(entry["threads"].integer_or(1))};
}

fs::path Task::folder() const { return fmt::format("tasks/{}-{}", stage_name(), id); }

fs::path Task::product() const { return folder() / products[static_cast<int>(stage)]; }

std::vector<std::string> Task::arguments(const fs::path& root) const {
  const fs::path out = stage == Stage::evaluate ? product().parent_path() : product();
  return {copies ? "copy-shard" : std::string(stage_name()), root / job_file(), "--out", root / out};
}

std::string reference(const fs::path& file) { return ".." / file.lexically_relative("tasks"); }

TaskIndex TaskGraph::add(Task task, std::string_view outside_digests) {
  task.id = digest(task.job + std::string(outside_digests)).substr(0, id_digits);
  const auto [entry, added] = by_id_.emplace(task.id, tasks_.size());
  if (added) {
    if (tasks_.size() == most_tasks) throw InputError(fmt::format("the campaign has more than {} tasks", most_tasks));
    tasks_.push_back(std::move(task));
  }
  return entry->second;
}

std::optional<TaskIndex> TaskGraph::find(const std::string& id) const {
  const auto entry = by_id_.find(id);
  return entry == by_id_.end() ? std::nullopt : std::optional(entry->second);
}

std::vector<bool> TaskGraph::finished(const fs::path& root) const {
  std::vector<bool> result;
  result.reserve(tasks_.size());
  for (const Task& task : tasks_) result.push_back(fs::exists(root / task.product()));
  return result;
}

}  // namespace phasecast::campaign
