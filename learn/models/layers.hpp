#pragma once

#include <optional>

#include "learn/models/libtorch.hpp"

namespace phasecast::learn {

/// Zero padding keeps the grid's size; a transposed convolution doubles it.
struct Convolution {
  at::Tensor weight;
  std::optional<at::Tensor> bias;
  bool transposed = false;

  at::Tensor operator()(const at::Tensor& input) const;
};

}  // namespace phasecast::learn
