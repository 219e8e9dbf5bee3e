#pragma once

#include "learn/models/network.hpp"

namespace phasecast::learn {

/// Of a dense tensor, in the order of its memory, which may be a GPU's.
inline std::span<float> values_of(const at::Tensor& tensor) {
  return {tensor.mutable_data_ptr<float>(), static_cast<std::size_t>(tensor.numel())};
}

/// A buffer of zeros on the weights' device, and views of it with their shapes and strides.
struct Flat {
  at::Tensor all;
  std::vector<NamedTensor> parts;

  Flat(const std::vector<NamedTensor>& weights, const std::string& prefix) {
    Index count = 0;
    for (const NamedTensor& weight : weights) count += weight.tensor.numel();
    all = at::zeros({count}, weights.front().tensor.device());
    Index offset = 0;
    for (const auto& [name, tensor] : weights) {
      parts.push_back({prefix + name, all.as_strided(tensor.sizes(), tensor.strides(), offset)});
      offset += tensor.numel();
    }
  }

  /// One weight's part, flat.
  at::Tensor run(std::size_t part) const {
    return all.narrow(0, parts[part].tensor.storage_offset(), parts[part].tensor.numel());
  }
};

}  // namespace phasecast::learn
