#pragma once

#include "learn/data/window_set.hpp"
#include "learn/models/model_file.hpp"

namespace phasecast::learn {

/// A training file, checked against the files that it names.
struct TrainingJob {
  TrainingSettings training;
  WindowSet train, valid;
  ModelFile start;  ///< The product as it is before the first update. Only the root has its `validity`.
};

/// Reads the sections network, training, data and start_from. Collective.
TrainingJob read_training_job(const Communicator& world, const Setting& settings);

}  // namespace phasecast::learn
