#pragma once

#include <memory>

#include "learn/data/staging.hpp"
#include "learn/models/forecaster.hpp"
#include "learn/train/team.hpp"

namespace phasecast::learn {

/// Of a batch over all ranks.
struct BatchShape {
  Index samples = 0;
  Extents size{1, 1, 1};
};

/// The inputs and targets in the largest rank's part of such a batch. A leap network's chains are not staged.
inline Index batch_values(const NetworkSettings& network, int channels, const BatchShape& whole, int ranks) {
  if (network.kind == Kind::leap) return 0;
  return (whole.samples + ranks - 1) / ranks * (network.input_frames + 1) * volume(whole.size) * channels;
}

/// Adam or SOAP over a forecaster's weights, less the frozen parts. Weights, gradients and moments each lie in one
/// flat buffer, so an update is one pass. A step is `differentiate`, `update` and `loss`, all collective; a GPU may
/// still be working, and reading the staged batch, until the last returns.
class Optimiser {
 public:
  /// Moves the forecaster to the team's device. No batch of this rank may have over `most_values`; see `batch_values`.
  Optimiser(Forecaster& forecaster, const TrainingSettings& training, Team& team, Index most_values);
  ~Optimiser();

  /// What the batches must pass through. Its memory is the optimiser's.
  Staging staging() const;

  /// Sets the gradients to those of the mean loss over the `whole` batch, of which this rank has its `own` part.
  void differentiate(const StagedBatch& own, const BatchShape& whole);

  /// Makes update number `update`, counting from 1.
  void update(std::int64_t update, double learning_rate);

  /// The sum of the losses of this rank's windows.
  double loss();

  /// Under "adam.mean.NAME" and "adam.variance.NAME", with the state of SOAP's bases.
  Arrays moments() const;
  void restore(const Arrays& moments);

 private:
  struct Buffers;
  std::unique_ptr<Buffers> buffers_;
};

}  // namespace phasecast::learn
