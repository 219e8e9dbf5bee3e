#pragma once

#include <optional>

#include "learn/models/libtorch.hpp"

namespace phasecast::learn {

inline constexpr auto channels_last = at::MemoryFormat::ChannelsLast;

/// Channels last.
at::Tensor uninitialised(at::IntArrayRef shape);

/// Padding, with zeros or periodic, keeps the grid's size; a transposed convolution doubles it.
struct Convolution {
  at::Tensor weight;
  std::optional<at::Tensor> bias{};
  bool transposed = false;
  bool periodic = false;

  at::Tensor operator()(const at::Tensor& input) const;
};

}  // namespace phasecast::learn
