#pragma once

#include <map>
#include <optional>
#include <vector>

#include "campaign/plan/data_sets.hpp"
#include "learn/settings.hpp"

namespace phasecast::campaign {

struct Replica {
  std::int64_t seed = 1;
  TaskIndex task = 0;
};

/// One variant of a model, trained once for each seed, or taken from a file for each.
struct TrainedModel : Tag {
  learn::NetworkSettings network;
  learn::TrainingSettings training;
  std::vector<const Point*> points;  ///< What its `data` names, held-out points included.
  std::string data_label;
  std::vector<Replica> replicas;
  int fields = 1;
  bool is_copied = false;            ///< From files. It may have no points.
  bool is_adopted = false;           ///< Whether it, its data or a model that it started from is copied.
  std::optional<double> core_hours;  ///< Of its data and training, as stated.

  /// For each origin and seed that it or a model it started from has trained on, when the training times end.
  std::map<std::pair<std::string, std::int64_t>, double> trained_until;
};

/// Reads the section `models`, and adds their training to `tasks`.
std::vector<TrainedModel> plan_models(const Setting& section, const std::vector<Point>& points, TaskGraph& tasks);

/// The training windows in each of a point's trajectories.
std::size_t count_windows(const TrainedModel& model, const Point& point);

/// Refuses, blaming `setting`, data that this model cannot read.
void check_fit(const TrainedModel& model, const Point& point, const Setting& setting);

}  // namespace phasecast::campaign
