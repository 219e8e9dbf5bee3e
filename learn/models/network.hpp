#pragma once

#include <memory>
#include <string>
#include <vector>

#include "learn/data/batch.hpp"
#include "learn/models/arrays.hpp"
#include "learn/models/libtorch.hpp"
#include "learn/settings.hpp"

namespace phasecast::learn {

struct NamedTensor {
  std::string name;
  at::Tensor tensor;
};

/// A parameter, with what its first values are drawn from.
struct Weight : NamedTensor {
  double fan_in = 0;
  double fan_out = 0;
  std::vector<float> offsets{};  ///< Added to equal consecutive parts of the values.
};

/// What a new kind of model implements. Tensors are [sample][channel][x][y], stored channels last.
class Network {
 public:
  explicit Network(int channels) : channels_(channels) {}
  virtual ~Network() = default;

  /// The frame after the batch's inputs.
  at::Tensor forecast(const Batch& batch) const;

  /// The sum over the batch of each window's mean squared error.
  at::Tensor loss(const Batch& batch) const;

  const std::vector<Weight>& weights() const { return weights_; }

 protected:
  /// `frames` holds every sample's first frame, then every sample's second, and so on.
  virtual at::Tensor forward(const at::Tensor& frames, Index samples) const = 0;

  at::Tensor declare(std::string name, at::IntArrayRef shape, double fan_in, double fan_out,
                     std::vector<float> offsets = {});

 private:
  at::Tensor view(const std::vector<float>& images, const Extents& size) const;

  int channels_;
  std::vector<Weight> weights_;
};

/// The paper's networks: convolutional recurrent layers, inside an autoencoder if there are filters.
std::unique_ptr<Network> make_recurrent_network(const NetworkSettings& settings, int channels);

Array to_array(const at::Tensor& tensor);

/// Copies the array of the same name into the tensor. Throws an InputError if it is missing or of another shape.
void assign(const NamedTensor& target, const Arrays& arrays);

}  // namespace phasecast::learn
