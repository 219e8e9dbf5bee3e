#pragma once

#include <optional>
#include <string>
#include <vector>

#include "campaign/plan/task.hpp"
#include "core/config/simulation.hpp"
#include "learn/evaluate/settings.hpp"
#include "learn/settings.hpp"

// One function for each stage adds a task to the graph: the workers' job formats are known only here.

namespace phasecast::campaign {

/// A digest of the physics, the grid and the start.
std::string origin_of(const SimulationConfig& config);

/// A simulation from its own settings. `start_digest` identifies its `initial.file`, if it has one.
TaskIndex add_simulation(TaskGraph& tasks, std::string label, const SimulationConfig& config,
                         const std::string& start_digest, Resources resources);

/// A simulation whose `initial.file`, from the campaign's folder, is one that the task `source` writes.
TaskIndex add_continuation(TaskGraph& tasks, std::string label, SimulationConfig config, TaskIndex source,
                           Resources resources);

/// Takes the place of simulating for a shard that exists.
TaskIndex add_shard_copy(TaskGraph& tasks, std::string label, const std::filesystem::path& file,
                         const std::string& values_digest);

/// The Well's stats.yaml, from these simulations.
TaskIndex add_summary(TaskGraph& tasks, std::string label, const std::vector<TaskIndex>& shards);

struct TrainingJob {
  learn::NetworkSettings network;
  learn::TrainingSettings training;
  std::vector<TaskIndex> train{};
  std::vector<TaskIndex> valid{};
  std::optional<TaskIndex> start_from{};
  Resources resources{};
  // Over all training shards, for the estimate of its cost.
  double windows = 0;
  double cells = 0;  ///< Summed over windows.
  double memory = 0;
};
TaskIndex add_training(TaskGraph& tasks, std::string label, const TrainingJob& job);

/// Takes the place of training for a model that exists. `source` is a path or a shipped model's name.
TaskIndex add_copy(TaskGraph& tasks, std::string label, const std::string& source, const std::string& file_digest);

struct EvaluationJob {
  TaskIndex model = 0;
  std::vector<TaskIndex> shards;
  learn::EvaluationSettings evaluation;
  // For the estimate of its cost.
  learn::NetworkSettings network;
  double frames = 0;  ///< Per shard.
  double cells = 0;   ///< Per frame.
  int fields = 1;
};
TaskIndex add_evaluation(TaskGraph& tasks, std::string label, const EvaluationJob& job);

// The files that tasks write beside their products.
std::filesystem::path loss_file(const Task& training);
std::filesystem::path scores_file(const Task& evaluation);

/// The kept frames of an evaluation's shard number `shard`. `form` is "", ".projected" or ".linear.projected".
std::filesystem::path frames_file(const Task& evaluation, std::size_t shard, std::string_view form = "");

}  // namespace phasecast::campaign
