#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "learn/evaluate/settings.hpp"
#include "learn/models/model_file.hpp"

namespace phasecast::learn {

/// An evaluation file, checked against the files that it names. The ranks take its shards in turn.
struct EvaluationJob {
  /// What one shard takes, at least.
  struct Needs {
    std::size_t forecasts = 0;
    double memory = 0;
    double disk = 0;
  };

  EvaluationSettings evaluation;
  Paths shards;
  std::filesystem::path file;
  ModelFile model;                         ///< With the evaluation's interval.
  std::unique_ptr<Forecaster> forecaster;  ///< None for a leap model.
  std::vector<Needs> needs;                ///< For each shard; only this rank's are set.
  Json inputs;                             ///< What identifies its scores.
};

/// Reads the sections model, data and evaluation. Unless `quiet`, it notes each shard on which the scores may mislead.
/// Collective.
EvaluationJob read_evaluation_job(const Communicator& world, const Setting& settings, bool quiet);

}  // namespace phasecast::learn
