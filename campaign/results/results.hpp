#pragma once

#include <filesystem>
#include <map>
#include <vector>

#include "campaign/plan/campaign.hpp"
#include "campaign/run/record.hpp"

namespace phasecast::campaign {

struct Score {
  Predictor predictor = Predictor::model;
  Metric metric = Metric::mse;
  std::int64_t seed = 0;       ///< The model's; 0 for the other predictors.
  std::size_t trajectory = 0;  ///< Among the case's.
  double time = 0;             ///< In a study of learning, the epoch.
  double value = 0;
  std::optional<double> setting{};  ///< In a study of speed: the leap, the tolerance or the cells' width.
};

/// What a campaign's finished tasks have measured.
class Results {
 public:
  Results(const Campaign& campaign, std::filesystem::path root);

  const Campaign& campaign() const { return campaign_; }
  const std::filesystem::path& root() const { return root_; }
  const std::vector<Status>& statuses() const { return statuses_; }
  const std::vector<Score>& scores(const Case& test) const { return scores_.at(&test); }

  bool finished(TaskIndex task) const { return statuses_[task].state == State::finished; }
  bool complete(const Case& test) const;
  std::filesystem::path product(TaskIndex task) const { return root_ / campaign_.tasks[task].product(); }

 private:
  const Campaign& campaign_;
  std::filesystem::path root_;
  std::vector<Status> statuses_;
  std::map<const Case*, std::vector<Score>> scores_;
};

/// In a study of speed, the setting at which a method takes least time while its mean error is within the bound.
std::optional<double> quickest_setting(const std::vector<Score>& scores, const Study& study, Predictor predictor);

/// The simulation that a restart's `run` is compared with.
const Run& reference_of(const Case& test, const Run& run);

}  // namespace phasecast::campaign
