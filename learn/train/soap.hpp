#pragma once

#include <vector>

#include "learn/models/network.hpp"

namespace phasecast::learn {

/// The basis in which SOAP (Vyas and others, arXiv:2409.11321) runs Adam on one weight: along each of its axes, the
/// eigenvectors of the gradients' covariance. A kernel's axes are its outputs, its taps and its inputs.
/// Tensors like the weight are given and returned flat, in the order of its memory.
class Eigenbasis {
 public:
  explicit Eigenbasis(const NamedTensor& weight);

  /// Adds a gradient to the covariances, and returns it in this basis.
  at::Tensor observe(const at::Tensor& gradient);

  /// From this basis to the weight's own.
  at::Tensor restore(const at::Tensor& step) const;

  /// Turns to the present eigenvectors, and takes Adam's moments along. The host solves these small problems.
  void refresh(const at::Tensor& mean, const at::Tensor& variance);

  /// "adam.covariance.AXIS.NAME" and "adam.basis.AXIS.NAME".
  std::vector<NamedTensor> state() const;

 private:
  struct Axis {
    at::Tensor covariance, basis;
  };

  std::string name_;
  std::vector<Axis> axes_;  ///< None for a vector, or a weight with a very long axis: those get plain Adam.
};

}  // namespace phasecast::learn
