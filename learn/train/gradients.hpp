#pragma once

#include "learn/train/flat.hpp"
#include "learn/train/reducer.hpp"

namespace phasecast::learn {

/// A network's forward and backward passes, with the sum of the gradients over the ranks.
class Gradients {
 public:
  /// `trained` are those of the network's weights that require gradients.
  Gradients(const Network& network, const std::vector<NamedTensor>& trained, Reducer& reducer, bool bf16);
  ~Gradients();
  Gradients(const Gradients&) = delete;
  Gradients& operator=(const Gradients&) = delete;

  /// Of the mean loss over all ranks' `global_samples` windows. This rank's `batch` may be empty. Collective.
  void compute(const Batch& batch, const Frames& frames, Index global_samples);

  const Flat& values() const { return values_; }

  /// The sum of the losses of this rank's windows.
  double squared_errors() const { return squared_errors_.item<double>(); }

 private:
  void take(std::size_t part, const at::Tensor& gradient);

  const Network& network_;
  bool bf16_;
  Flat values_;
  at::Tensor squared_errors_;
  Buckets buckets_;
  std::vector<at::Tensor> trained_;
  std::vector<unsigned> hooks_;  ///< One on each of `trained_`.
};

}  // namespace phasecast::learn
