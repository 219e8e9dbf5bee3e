#include "learn/train/optimiser.hpp"

#include <torch/csrc/autograd/autograd.h>

#include "learn/models/network.hpp"

namespace phasecast::learn {
namespace {

// Keras's values, which the paper used.
constexpr double mean_decay = 0.9, variance_decay = 0.999, epsilon = 1e-7;

/// A buffer of zeros, and views of it with the weights' shapes and strides.
struct Flat {
  at::Tensor all;
  std::vector<NamedTensor> parts;

  Flat(const std::vector<NamedTensor>& weights, const std::string& prefix) {
    Index count = 0;
    for (const NamedTensor& weight : weights) count += weight.tensor.numel();
    all = at::zeros({count});
    Index offset = 0;
    for (const auto& [name, tensor] : weights) {
      parts.push_back({prefix + name, all.as_strided(tensor.sizes(), tensor.strides(), offset)});
      offset += tensor.numel();
    }
  }

  Arrays arrays() const {
    Arrays result;
    for (const auto& [name, tensor] : parts) result[name] = to_array(tensor);
    return result;
  }
};

std::vector<NamedTensor> unfrozen(const Network& network, const TrainingSettings& training) {
  std::vector<NamedTensor> weights;
  for (const NamedTensor& weight : network.weights()) {
    if (!training.freezes(weight.name)) weights.push_back(weight);
  }
  return weights;
}

}  // namespace

struct Optimiser::Buffers {
  Flat weights, gradients, mean, variance;
  std::vector<at::Tensor> trained{};

  explicit Buffers(const std::vector<NamedTensor>& originals)
      : weights(originals, ""),
        gradients(originals, ""),
        mean(originals, "adam.mean."),
        variance(originals, "adam.variance.") {
    for (std::size_t i = 0; i < originals.size(); ++i) {
      originals[i].tensor.set_data(weights.parts[i].tensor.copy_(originals[i].tensor.detach()));
      trained.push_back(originals[i].tensor.requires_grad_());
    }
  }
};

Optimiser::Optimiser(Forecaster& forecaster, const TrainingSettings& training)
    : network_(forecaster.network()), buffers_(std::make_unique<Buffers>(unfrozen(network_, training))) {}

Optimiser::~Optimiser() = default;

double Optimiser::differentiate(const Batch& batch, Index global_samples) {
  if (batch.samples == 0) {
    buffers_->gradients.all.zero_();
    return 0;
  }
  const at::Tensor loss = network_.loss(batch);
  // With one input frame, the weights of the hidden state go unused.
  const auto gradients = torch::autograd::grad({loss.div(global_samples)}, buffers_->trained, {}, std::nullopt,
                                               /*create_graph=*/false, /*allow_unused=*/true);
  for (std::size_t i = 0; i < gradients.size(); ++i) {
    const at::Tensor& part = buffers_->gradients.parts[i].tensor;
    gradients[i].defined() ? part.copy_(gradients[i]) : part.zero_();
  }
  return loss.item<double>();
}

void Optimiser::update(Reducer& reducer, std::int64_t update, double learning_rate) {
  const at::Tensor& gradients = buffers_->gradients.all;
  reducer.sum({gradients.mutable_data_ptr<float>(), static_cast<std::size_t>(gradients.numel())});
  at::_fused_adam_({buffers_->weights.all}, {gradients}, {buffers_->mean.all}, {buffers_->variance.all}, {},
                   {at::empty({}).fill_(update)}, learning_rate, mean_decay, variance_decay, /*weight_decay=*/0,
                   epsilon,
                   /*amsgrad=*/false, /*maximize=*/false);
}

Arrays Optimiser::moments() const {
  Arrays arrays = buffers_->mean.arrays();
  arrays.merge(buffers_->variance.arrays());
  return arrays;
}

void Optimiser::restore(const Arrays& moments) {
  for (const Flat* flat : {&buffers_->mean, &buffers_->variance}) {
    for (const NamedTensor& part : flat->parts) assign(part, moments);
  }
}

}  // namespace phasecast::learn
