#include "learn/train/optimiser.hpp"

#include <torch/csrc/autograd/autograd.h>

#include <bit>

#include "learn/models/network.hpp"
#include "learn/train/soap.hpp"

namespace phasecast::learn {
namespace {

struct Constants {
  double mean_decay, variance_decay, epsilon;
};
constexpr Constants plain{0.9, 0.999, 1e-7};  // Keras's values, which the paper used.
constexpr Constants turned{0.95, 0.99, 1e-12};
constexpr std::int64_t refresh_every = 32;  // A power of 2.

std::span<float> values_of(const at::Tensor& tensor) {
  return {tensor.mutable_data_ptr<float>(), static_cast<std::size_t>(tensor.numel())};
}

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

  /// One weight's part, flat.
  at::Tensor run(std::size_t part) const {
    return all.narrow(0, parts[part].tensor.storage_offset(), parts[part].tensor.numel());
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
  std::vector<Eigenbasis> bases{};  ///< One per weight with SOAP; otherwise none.

  Buffers(const std::vector<NamedTensor>& originals, Descent method)
      : weights(originals, ""),
        gradients(originals, ""),
        mean(originals, "adam.mean."),
        variance(originals, "adam.variance.") {
    for (std::size_t i = 0; i < originals.size(); ++i) {
      originals[i].tensor.set_data(weights.parts[i].tensor.copy_(originals[i].tensor.detach()));
      trained.push_back(originals[i].tensor.requires_grad_());
      if (method == Descent::soap) bases.emplace_back(originals[i]);
    }
  }

  std::vector<NamedTensor> state() const {
    std::vector<NamedTensor> tensors = mean.parts;
    std::ranges::copy(variance.parts, std::back_inserter(tensors));
    for (const Eigenbasis& basis : bases) std::ranges::copy(basis.state(), std::back_inserter(tensors));
    return tensors;
  }

  void adam(const at::Tensor& target, std::int64_t update, double learning_rate, const Constants& constants) const {
    at::_fused_adam_({target}, {gradients.all}, {mean.all}, {variance.all}, {}, {at::empty({}).fill_(update)},
                     learning_rate, constants.mean_decay, constants.variance_decay, /*weight_decay=*/0,
                     constants.epsilon,
                     /*amsgrad=*/false, /*maximize=*/false);
  }

  void soap(std::int64_t update, double learning_rate) {
    for (std::size_t i = 0; i < bases.size(); ++i) gradients.run(i).copy_(bases[i].observe(gradients.run(i)));
    const at::Tensor steps = at::zeros(weights.all.sizes());
    adam(steps, update, learning_rate, turned);
    for (std::size_t i = 0; i < bases.size(); ++i) {
      const at::Tensor weight = weights.run(i);
      weight.add_(bases[i].restore(steps.narrow(0, weight.storage_offset(), weight.numel())));
    }
  }

  /// Ranks on unlike processors round differently, and eigenvectors would magnify that.
  void refresh(Reducer& reducer) {
    for (std::size_t i = 0; i < bases.size(); ++i) bases[i].refresh(mean.run(i), variance.run(i));
    for (const Flat* flat : {&weights, &mean, &variance}) reducer.agree(values_of(flat->all));
    for (const Eigenbasis& basis : bases) {
      for (const NamedTensor& part : basis.state()) reducer.agree(values_of(part.tensor));
    }
  }
};

Optimiser::Optimiser(Forecaster& forecaster, const TrainingSettings& training)
    : network_(forecaster.network()),
      weight_decay_(training.weight_decay),
      buffers_(std::make_unique<Buffers>(unfrozen(network_, training), training.optimiser)) {}

Optimiser::~Optimiser() = default;

double Optimiser::differentiate(const Batch& batch, Index global_samples) {
  if (batch.samples == 0) {
    buffers_->gradients.all.zero_();
    return 0;
  }
  const Loss loss = network_.loss(batch);
  // With one input frame, the weights of the hidden state go unused.
  const auto gradients =
      torch::autograd::grad({loss.objective.div(global_samples)}, buffers_->trained, {}, std::nullopt,
                            /*create_graph=*/false, /*allow_unused=*/true);
  for (std::size_t i = 0; i < gradients.size(); ++i) {
    const at::Tensor& part = buffers_->gradients.parts[i].tensor;
    gradients[i].defined() ? part.copy_(gradients[i]) : part.zero_();
  }
  return loss.squared_errors;
}

void Optimiser::update(Reducer& reducer, std::int64_t update, double learning_rate) {
  reducer.sum(values_of(buffers_->gradients.all));
  if (weight_decay_ > 0) buffers_->weights.all.mul_(1 - learning_rate * weight_decay_);
  if (buffers_->bases.empty()) return buffers_->adam(buffers_->weights.all, update, learning_rate, plain);
  buffers_->soap(update, learning_rate);
  if (update % refresh_every == 0 || std::has_single_bit(static_cast<std::uint64_t>(update)))
    buffers_->refresh(reducer);
}

Arrays Optimiser::moments() const {
  Arrays arrays;
  for (const auto& [name, tensor] : buffers_->state()) arrays[name] = to_array(tensor);
  return arrays;
}

void Optimiser::restore(const Arrays& moments) {
  for (const NamedTensor& part : buffers_->state()) assign(part, moments);
}

}  // namespace phasecast::learn
