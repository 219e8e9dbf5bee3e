#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "campaign/plan/task.hpp"

namespace phasecast::campaign {

/// What has happened to a task, kept as record.json in its folder. Whether it is finished does not depend on this.
struct Record {
  // Over all attempts.
  int attempts = 0;
  double wall_seconds = 0;
  double cpu_seconds = 0;
  // Of the last attempt.
  int exit_code = 0;
  std::string cause;  ///< Empty unless it failed.
};

/// An empty record if the task has none that can be read.
Record read_record(const std::filesystem::path& root, const Task& task);
void write_record(const std::filesystem::path& root, const Task& task, const Record& record);

enum class State { finished, failed, blocked, waiting };
inline constexpr std::array<std::string_view, 4> state_names{"finished", "failed", "blocked", "waiting"};

struct Status {
  State state = State::waiting;  ///< A blocked task needs, at some remove, one that failed.
  Record record;
};

/// Every task's status, from the files in `root`.
std::vector<Status> survey(const TaskGraph& tasks, const std::filesystem::path& root);

}  // namespace phasecast::campaign
