#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "campaign/plan/models.hpp"
#include "core/config/names.hpp"
#include "learn/evaluate/settings.hpp"

namespace phasecast::campaign {

enum class StudyKind { microstructures, learning, one_step, rollout, restart, alternation, speed };
inline const Names study_kinds{"microstructures", "learning", "one_step", "rollout", "restart", "alternation", "speed"};

/// Which trajectories a model is tested on: the test split, or later times of those that it trained on.
enum class Protocol { unseen, same_trajectory };
inline const Names protocol_names{"unseen", "same_trajectory"};

/// The last three are only in studies of speed.
enum class Predictor { model, persistence, linear, truth, hybrid, solver, coarse };
inline const Names predictor_names{"model", "persistence", "linear", "truth", "hybrid", "solver", "coarse"};

/// Whether it depends on a model's seed.
inline bool is_learned(Predictor predictor) { return predictor == Predictor::model || predictor == Predictor::hybrid; }

enum class Metric {
  picture_mse,
  mse,
  vrmse,
  mass_drift,
  free_energy,
  domain_size,
  domain_size_error,
  skill,
  time_saved,
  speed_up,
  train_loss,
  valid_loss,
  seconds
};
inline const Names metric_names{
    "picture_mse", "mse",        "vrmse",    "mass_drift", "free_energy", "domain_size", "domain_size_error",
    "skill",       "time_saved", "speed_up", "train_loss", "valid_loss",  "seconds"};

/// Whether it is never negative and best when least.
bool is_error(Metric metric);

/// The metrics that this kind of study measures.
std::vector<Metric> metrics_of(StudyKind kind);
Names metric_names_of(StudyKind kind);
Metric read_metric(const Setting& setting, StudyKind kind);

/// A task that a case takes results from.
struct Run {
  TaskIndex task = 0;
  std::int64_t seed = 0;  ///< The model's.
  // An evaluation covers every predictor and trajectory; a simulation stands for one of each.
  Predictor predictor = Predictor::model;
  std::size_t trajectory = 0;
};

/// One model tested in one way on one point, over all its seeds.
struct Case {
  const TrainedModel* model = nullptr;  ///< None in a study of microstructures.
  const Point* point = nullptr;         ///< None in a study of learning.
  Protocol protocol = Protocol::unseen;
  std::vector<Trajectory> trajectories{};
  std::int64_t leap = 0;        ///< Restart and alternation: the frames forecast before the solver takes over.
  double from = 0;              ///< The time of the first forecast's last input frame.
  std::vector<double> times{};  ///< Those scored.
  std::vector<Run> runs{};      ///< The first is the one that pictures show.
};

/// Among the times to picture, stands for the end of trajectories that end at different times.
inline constexpr double last_frame = std::numeric_limits<double>::infinity();

struct Study {
  std::string name;
  std::string title;
  std::string text;
  StudyKind kind = StudyKind::one_step;
  std::vector<Metric> metrics{};  ///< Those to chart.
  std::vector<double> show{};     ///< The times to picture.
  bool combine = false;           ///< Whether all data share one chart.
  std::optional<double> bound{};  ///< On the first of `metrics`.
  std::vector<Case> cases{};
};

/// Reads the section `studies`, and adds their evaluations and simulations to `tasks`.
std::vector<Study> plan_studies(const Setting& section, const std::vector<Point>& points,
                                const std::vector<TrainedModel>& models, TaskGraph& tasks);

}  // namespace phasecast::campaign
