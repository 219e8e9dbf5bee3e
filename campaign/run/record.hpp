#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "campaign/plan/task.hpp"
#include "core/error.hpp"

namespace phasecast::campaign {

/// What has happened to a task, kept as record.json in its folder. Whether it is finished does not depend on this.
struct Record {
  // Over all attempts.
  int attempts = 0;
  double wall_seconds = 0;
  double cpu_seconds = 0;
  // Of the last attempt.
  int exit_code = 0;
  std::string cause{};  ///< Empty unless it failed.
  std::string job{};    ///< The SLURM job that made it, if one did.
};

/// An empty record if the task has none that can be read.
Record read_record(const std::filesystem::path& root, const Task& task);
void write_record(const std::filesystem::path& root, const Task& task, const Record& record);

/// Writes the file that the task's worker reads.
void write_job(const std::filesystem::path& root, const Task& task);

enum class State { finished, failed, blocked, waiting, queued, running };
inline constexpr std::array<std::string_view, 6> state_names{"finished", "failed", "blocked",
                                                             "waiting",  "queued", "running"};

struct Status {
  State state = State::waiting;  ///< A blocked task needs, at some remove, one that failed.
  Record record;
};

/// Every task's status, from the files in `root`. A scheduler may `amend` that of a failed or waiting task.
std::vector<Status> survey(const TaskGraph& tasks, const std::filesystem::path& root,
                           const std::function<void(TaskIndex, Status&)>& amend = {});

/// The exit code of the failed tasks, if they agree on bad input or on divergence.
ExitCode exit_code_of(const std::vector<Status>& statuses);

}  // namespace phasecast::campaign
