#pragma once

#include "learn/data/encoding.hpp"
#include "learn/train/optimiser.hpp"

namespace phasecast::learn {

/// A training that needs no files. Its windows are growing ternary waves, each a function of its number.
/// Every member that is not const is collective.
class Exercise {
 public:
  /// On square grids of up to `size` cells a side, with batches of up to `training.batch` windows.
  Exercise(Team& team, const NetworkSettings& network, const TrainingSettings& training, Index size);

  /// Makes an update from the windows numbered from `first`, and returns their mean loss.
  double step(Index first, const BatchShape& whole);

  /// The slowest rank's mean over some updates with the largest batch, staged beforehand. Earlier ones warm up.
  double seconds_per_step(int updates);

  /// Whether every rank's weights have the same bits.
  bool ranks_agree();

  Arrays weights() const { return forecaster_.weights(); }
  Arrays moments() const { return optimiser_.moments(); }

 private:
  StagedBatch deal(Index first, const BatchShape& whole);
  double step(const StagedBatch& own, const BatchShape& whole);

  Team& team_;
  NetworkSettings network_;
  TrainingSettings training_;
  BatchShape largest_;
  Encoding encoding_;
  Forecaster forecaster_;
  Optimiser optimiser_;
  Staging staging_;
  std::int64_t updates_ = 0;
};

/// The default network of this kind.
NetworkSettings default_network(Kind kind);

/// The norm of the difference over that of the `reference`, in the arrays whose names start with `prefix`.
double relative_distance(const Arrays& arrays, const Arrays& reference, std::string_view prefix = "");

}  // namespace phasecast::learn
