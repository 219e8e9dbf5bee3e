#pragma once

#include <chrono>
#include <filesystem>
#include <optional>

#include "campaign/plan/campaign.hpp"
#include "core/task_lock.hpp"

namespace phasecast::campaign {

/// Refuses a campaign that copies data or a model from among the links that it would replace in `root`.
void require_inputs_apart(const Setting& campaign, const std::filesystem::path& root);

/// The sole right to work in a campaign's folder.
class CampaignFolder {
 public:
  /// Creates the folder if need be. Refuses one that another driver holds for longer than `patience`, and one
  /// that is not yet a campaign's but has files of the names that a campaign writes.
  explicit CampaignFolder(const std::filesystem::path& root, std::chrono::seconds patience = {});

  /// Who holds the folder now, as "process 12 on node3".
  static std::optional<std::string> holder(const std::filesystem::path& root);

  /// Where the folder keeps the source of the campaign that was last run or submitted in it.
  static std::filesystem::path source_file(const std::filesystem::path& root) { return root / ".campaign.json"; }

  const std::filesystem::path& root() const { return root_; }

  /// Makes data/ and trained/ hold the plan's finished shards, statistics and models, as hard links, and
  /// no others. A file there that is the last copy of its contents moves to retired/.
  void link_products(const Campaign& campaign) const;

 private:
  std::filesystem::path root_;
  std::optional<TaskLock> lock_;
};

}  // namespace phasecast::campaign
