#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/config/setting.hpp"

namespace phasecast::campaign {

inline constexpr int most_tasks = 250'000;

/// Refuses a setting that would make more than `most_tasks` tasks.
void check_task_count(const Setting& setting, double count);

enum class Stage { simulate, summarise, train, evaluate };
inline constexpr std::array<std::string_view, 4> stage_names{"simulate", "summarise", "train", "evaluate"};

/// What a task runs on. Its identity does not depend on this.
struct Resources {
  int ranks = 1;
  int threads = 1;
  bool gpu = false;  ///< A simulation that has a GPU for each rank.

  int cores() const { return ranks * threads; }
  /// Whether one worker takes many such tasks, to step them side by side.
  bool shares_a_worker() const { return gpu && ranks == 1; }
  auto operator<=>(const Resources&) const = default;
};

/// The most tasks that share a worker. Their paths must fit its command line.
inline constexpr std::size_t most_tasks_a_worker = 512;

/// Reads an entry's keys `ranks` and `threads`.
Resources read_resources(const Setting& entry);

using TaskIndex = std::size_t;

/// One run of a worker. It is finished exactly when its product exists. Paths start from the campaign's folder.
struct Task {
  Stage stage = Stage::simulate;
  std::string label;
  std::string job;  ///< The worker's settings, fully resolved, as JSON. It names the inputs' products.
  std::vector<TaskIndex> inputs{};
  Resources resources{};
  double core_seconds = 0;  ///< A rough estimate, as is `bytes`.
  double bytes = 0;
  double memory = 0;    ///< The least bytes that it needs over all its ranks; for a training, on CPUs.
  bool copies = false;  ///< A simulation whose shard exists elsewhere.
  std::string id{};     ///< Given by the graph.

  std::string_view stage_name() const { return stage_names[static_cast<int>(stage)]; }
  std::string description() const { return std::string(stage_name()) + " " + label; }

  std::filesystem::path folder() const;
  std::filesystem::path product() const;
  std::filesystem::path job_file() const { return folder() / "job.json"; }
  std::filesystem::path log_file() const { return folder() / "log.txt"; }

  /// The arguments of `phasecast` that run it for the campaign in `root`.
  std::vector<std::string> arguments(const std::filesystem::path& root) const;
};

/// How a job names another task's file. The path holds that task's identity, and stays valid if the campaign moves.
std::string reference(const std::filesystem::path& file);

/// Tasks in an order that puts inputs first.
class TaskGraph {
 public:
  /// Gives the task its identity, from its job and the digests of any files that it reads from outside
  /// the campaign. Returns the earlier task if there is one of that identity.
  TaskIndex add(Task task, std::string_view outside_digests = {});

  const Task& operator[](TaskIndex index) const { return tasks_[index]; }
  std::optional<TaskIndex> find(const std::string& id) const;
  std::size_t size() const { return tasks_.size(); }
  auto begin() const { return tasks_.begin(); }
  auto end() const { return tasks_.end(); }

  /// Whether each task's product exists in `root`.
  std::vector<bool> finished(const std::filesystem::path& root) const;

 private:
  std::vector<Task> tasks_;
  std::unordered_map<std::string, TaskIndex> by_id_;
};

}  // namespace phasecast::campaign
