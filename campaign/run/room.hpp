#pragma once

#include <filesystem>
#include <vector>

#include "campaign/plan/campaign.hpp"
#include "core/room.hpp"

namespace phasecast::campaign {

/// Refuses a campaign whose disk cannot hold the shards that it has yet to begin in `root`.
void require_shard_space(const Campaign& campaign, const std::filesystem::path& root);

/// Refuses the unfinished task that needs most memory, if it cannot run on this machine even alone.
void require_task_memory(const TaskGraph& tasks, const std::vector<bool>& finished, const MemoryLimit& limit);

/// What to set aside for a task that runs beside others: about its peak, where `Task::memory` is a lower bound.
double likely_memory(const Task& task);

}  // namespace phasecast::campaign
