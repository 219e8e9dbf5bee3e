#pragma once

#include <map>
#include <string>
#include <utility>

#include "campaign/plan/data_sets.hpp"

namespace phasecast::campaign {

/// Keeps every trajectory of the campaign, in whichever data set, within one split.
class SplitGuard {
 public:
  /// `source` says in words what makes the trajectory the one that it is. A refusal blames `setting`.
  void claim(const Setting& setting, const std::string& source, Split split) {
    const std::string entry = setting.key().substr(0, setting.key().rfind('.'));
    const auto [first_split, owner] = owners_.emplace(source, std::pair(split, entry)).first->second;
    if (first_split == split) return;
    setting.fail(source + " would be in both " + std::string(split_names[static_cast<int>(first_split)]) + " (of " +
                 owner + ") and " + std::string(split_names[static_cast<int>(split)]));
  }

 private:
  std::map<std::string, std::pair<Split, std::string>> owners_;
};

}  // namespace phasecast::campaign
