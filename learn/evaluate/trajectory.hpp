#pragma once

#include <filesystem>
#include <functional>

#include "core/mpi/communicator.hpp"
#include "learn/evaluate/plan.hpp"
#include "learn/models/model_file.hpp"

namespace phasecast::learn {

/// Scores a model on whole trajectories, on one rank. A forecast is always a batch of one, so its
/// value does not depend on what else is evaluated.
struct TrajectoryEvaluator {
  const Communicator& alone;
  const ModelFile& model;
  std::filesystem::path source;  ///< The model's, for messages.
  const Forecaster* forecaster;  ///< None for a leap model.
  const EvaluationSettings& evaluation;
  std::filesystem::path frames_folder;
  std::function<void()> after_each_forecast;

  /// Writes the kept frames, and returns {"rows": lines of scores.csv, "costs": seconds and counts}.
  Json operator()(const Shard& truth, std::size_t number) const;
};

}  // namespace phasecast::learn
