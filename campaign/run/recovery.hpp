#pragma once

#include <filesystem>
#include <string>

#include "campaign/plan/task.hpp"

// Nothing damaged is deleted: it gets the ending ".damaged". `cause` is what a worker said when it failed.

namespace phasecast::campaign {

/// Text that changes whenever the task's worker saves unfinished work.
std::string saved_work(const std::filesystem::path& root, const Task& task);

/// If the task's own checkpoint is to blame, clears the way for a fresh start and says so in `cause`.
bool set_aside_damaged_checkpoint(const std::filesystem::path& root, const Task& task, std::string& cause);

/// If an input's product is to blame, makes that task unfinished and says so in `cause`.
bool set_aside_damaged_input(const std::filesystem::path& root, const TaskGraph& tasks, const Task& task,
                             std::string& cause);

}  // namespace phasecast::campaign
