#pragma once

#include <string>
#include <vector>

#include "campaign/plan/claims.hpp"

namespace phasecast::campaign {

/// A campaign file, read, checked and planned. It knows nothing of where or how its tasks run.
/// Each member points into those above it.
struct Campaign {
  /// Opens no file but those that the settings name as inputs.
  explicit Campaign(const Setting& settings);
  Campaign(const Campaign&) = delete;
  Campaign& operator=(const Campaign&) = delete;

  std::string title;
  std::string text;
  TaskGraph tasks;
  DataSets data;
  std::vector<TrainedModel> models;
  std::vector<Study> studies;
  std::vector<Claim> claims;
};

/// What `phasecast plan` prints: the data sets, models and studies, and each stage's tasks, ranks, time and room.
std::string describe_plan(const Campaign& campaign, const std::vector<bool>& finished);

/// One line for each task: its state, folder and label.
std::string list_tasks(const Campaign& campaign, const std::vector<bool>& finished);

}  // namespace phasecast::campaign
