#pragma once

#include <memory>
#include <span>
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

/// Of a batch.
struct Loss {
  at::Tensor objective;       ///< Its gradient is the sum of those that the windows' trainings descend.
  at::Tensor squared_errors;  ///< The sum of each window's mean squared error.
};

/// A batch's `inputs` and `targets`, flat, on the network's device.
struct Frames {
  at::Tensor inputs, targets;
};

/// What a new kind of model implements. Tensors are [sample][channel][x][y], stored channels last.
class Network {
 public:
  virtual ~Network() = default;

  /// The frame after the batch's inputs.
  virtual at::Tensor forecast(const Batch& batch) const = 0;

  /// A recurrent network takes only its shape from `batch`, and never waits for the device, so it can be recorded.
  virtual Loss loss(const Batch& batch, const Frames& frames) const = 0;

  const std::vector<Weight>& weights() const { return weights_; }

  /// Where the weights are.
  at::Device device() const { return weights_.front().tensor.device(); }

  /// On the host, views.
  Frames upload(const Batch& batch) const;

 protected:
  at::Tensor declare(std::string name, at::IntArrayRef shape, double fan_in, double fan_out,
                     std::vector<float> offsets = {});

 private:
  std::vector<Weight> weights_;
};

/// The paper's networks: convolutional recurrent layers, inside an autoencoder if there are filters.
std::unique_ptr<Network> make_recurrent_network(const NetworkSettings& settings, int channels);

/// A U-Net that conserves each component, for leaps of any length.
std::unique_ptr<Network> make_leap_network(const NetworkSettings& settings, int fields);

/// A view of `values`.
at::Tensor borrow(std::span<const float> values, at::IntArrayRef shape);

Array to_array(const at::Tensor& tensor);

/// Copies the array of the same name into the tensor. Throws an InputError if it is missing or of another shape.
void assign(const NamedTensor& target, const Arrays& arrays);

}  // namespace phasecast::learn
