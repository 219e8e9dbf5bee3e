#pragma once

#include "learn/data/loader.hpp"
#include "learn/train/history.hpp"
#include "learn/train/job.hpp"
#include "learn/train/optimiser.hpp"

namespace phasecast::learn {

/// Advances one training, an update at a time. Every member that is not const is collective, and
/// belongs inside the team's guard.
class Trainer {
 public:
  /// `from` is the job's start, or a checkpoint.
  Trainer(Team& team, const TrainingJob& job, const ModelFile& from, std::size_t cache_bytes);

  std::int64_t updates() const { return history_.current.updates; }
  std::int64_t total_updates() const { return total_updates_; }
  const History& history() const { return history_; }

  /// Makes one update, and validates if it ends an epoch or the training. Returns the batch's loss.
  /// A loss that is not finite gives ExitCode::diverged.
  double step();

  ModelFile checkpoint() const;

  /// Without the optimiser's state and without timings, so that equal trainings give equal files.
  ModelFile model() const;

 private:
  const Selection& batch(std::int64_t update);
  double learning_rate() const;
  LossSums summed(const LossSums& own) const;
  LossSums validate();

  Team& team_;
  const Communicator& world_;
  const TrainingJob& job_;
  Forecaster forecaster_;
  Optimiser optimiser_;
  Sampler sampler_;
  Loader loader_;
  std::int64_t total_updates_;
  History history_;
  std::int64_t dealt_epoch_ = -1;
  std::vector<Selection> dealt_;
};

}  // namespace phasecast::learn
