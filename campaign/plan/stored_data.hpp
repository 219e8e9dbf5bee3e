#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "campaign/plan/split_guard.hpp"

namespace phasecast::campaign {

/// The points of an entry that names a data set's `folder`: one for each group of shards with equal settings.
/// Adds a task for each shard, which copies it.
std::vector<Point> plan_stored_data(const std::string& name, const Setting& entry, SplitGuard& guard, TaskGraph& tasks);

/// Runs such a task.
void copy_shard(const Setting& job, const std::filesystem::path& out);

}  // namespace phasecast::campaign
