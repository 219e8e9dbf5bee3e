#pragma once

#include <memory>

#include "learn/models/forecaster.hpp"
#include "learn/train/reducer.hpp"

namespace phasecast::learn {

/// Adam or SOAP over a forecaster's weights, less the frozen parts. Weights, gradients and moments each lie
/// in one flat buffer, so an update is one exchange and one pass.
class Optimiser {
 public:
  Optimiser(Forecaster& forecaster, const TrainingSettings& training);
  ~Optimiser();

  /// Sets the gradients to this rank's part of those of the mean loss over `global_samples` windows;
  /// to zeros if `batch` is empty. Returns the sum of its windows' losses.
  double differentiate(const Batch& batch, Index global_samples);

  /// Sums the ranks' gradients and makes update number `update`, counting from 1. Collective.
  void update(Reducer& reducer, std::int64_t update, double learning_rate);

  /// Under "adam.mean.NAME" and "adam.variance.NAME", with the state of SOAP's bases.
  Arrays moments() const;
  void restore(const Arrays& moments);

 private:
  struct Buffers;
  const Network& network_;
  double weight_decay_;
  std::unique_ptr<Buffers> buffers_;
};

}  // namespace phasecast::learn
