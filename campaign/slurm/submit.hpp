#pragma once

#include <filesystem>

#include "campaign/plan/source.hpp"
#include "campaign/run/folder.hpp"
#include "campaign/slurm/site.hpp"

namespace phasecast::campaign::slurm {

/// Queues the tasks that are neither finished nor in the queue, and the report after them; a dry run only writes
/// the scripts. Returns false, having done nothing, if no task is left to wait for.
bool submit(const Source& source, const TaskGraph& tasks, const CampaignFolder& folder, const Site& site, bool dry_run);

/// Takes a campaign's jobs from the queue, letting those that run write checkpoints first.
void cancel(const std::filesystem::path& root);

/// Refuses a folder whose campaign has jobs in the queue.
void require_no_jobs(const std::filesystem::path& root);

}  // namespace phasecast::campaign::slurm
