#pragma once

#include <filesystem>

#include "core/config/setting.hpp"
#include "learn/train/team.hpp"

namespace phasecast::learn {

/// What does not change the trained weights.
struct TrainOptions {
  std::filesystem::path out;
  double checkpoint_seconds = 120;
  double cache_megabytes = 512;  ///< Per rank.
  double timeout_seconds = default_timeout_seconds;
  bool quiet = false;
};

/// Trains, resumes or finds finished the model that a training file's `settings` describe. Collective.
void train(const Communicator& world, const Setting& settings, const TrainOptions& options);

}  // namespace phasecast::learn
