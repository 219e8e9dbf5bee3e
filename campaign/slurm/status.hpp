#pragma once

#include <filesystem>
#include <string>

#include "campaign/plan/task.hpp"

namespace phasecast::campaign::slurm {

/// What `phasecast status` prints: each stage's tasks by state, the jobs in the queue, and each failure with its
/// cause and log. It writes nothing, and also serves a campaign that `run` is running.
std::string describe_status(const TaskGraph& tasks, const std::filesystem::path& root, bool as_json);

}  // namespace phasecast::campaign::slurm
