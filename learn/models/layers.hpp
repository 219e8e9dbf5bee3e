#pragma once

#include <optional>

#include "learn/models/libtorch.hpp"

namespace phasecast::learn {

inline constexpr auto channels_last = at::MemoryFormat::ChannelsLast;

/// Channels last.
at::Tensor uninitialised(at::IntArrayRef shape);

// Where a sample of a dense tensor on the host begins.
inline const float* sample_in(const at::Tensor& tensor, std::int64_t sample) {
  return tensor.const_data_ptr<float>() + sample * (tensor.numel() / tensor.size(0));
}

inline float* sample_out(const at::Tensor& tensor, std::int64_t sample) {
  return tensor.mutable_data_ptr<float>() + sample * (tensor.numel() / tensor.size(0));
}

/// Padding, with zeros or periodic, keeps the grid's size; a transposed convolution doubles it.
struct Convolution {
  at::Tensor weight;
  std::optional<at::Tensor> bias{};
  bool transposed = false;
  bool periodic = false;

  at::Tensor operator()(const at::Tensor& input) const;
};

/// The nonlinearity of learn/leap/activation.hpp, with one row of `modulation` for each sample.
at::Tensor activation(const at::Tensor& image, const at::Tensor& modulation);

/// The same from LibTorch's operations, which is what a GPU runs.
at::Tensor composed_activation(const at::Tensor& image, const at::Tensor& modulation);

}  // namespace phasecast::learn
