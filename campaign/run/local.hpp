#pragma once

#include <filesystem>

#include "campaign/plan/task.hpp"

namespace phasecast::campaign {

/// Runs the unfinished tasks on this machine's cores, leaving each a log and a record. A failure stops only
/// the tasks that depend on it. Call `hold_signals` first: on one of them it has the workers write checkpoints,
/// and returns false.
bool run_locally(const TaskGraph& tasks, const std::filesystem::path& root, int cores);

}  // namespace phasecast::campaign
