#pragma once

#include <filesystem>

#include "campaign/plan/campaign.hpp"
#include "core/task_lock.hpp"

namespace phasecast::campaign {

/// The sole right to work in a campaign's folder.
class CampaignFolder {
 public:
  /// Creates the folder if need be. Refuses one that another driver holds, and one that is not yet
  /// a campaign's but has files of the names that a campaign writes.
  explicit CampaignFolder(const std::filesystem::path& root);

  const std::filesystem::path& root() const { return root_; }

  /// Makes The Well's folders under data/ hold the plan's finished shards and statistics, as hard links, and
  /// no others. A file there that is the last copy of its contents moves to retired/.
  void link_data_sets(const Campaign& campaign) const;

 private:
  std::filesystem::path root_;
  TaskLock lock_;
};

}  // namespace phasecast::campaign
