#include "learn/train/optimiser.hpp"

#include <bit>

#include "learn/train/gradients.hpp"
#include "learn/train/replays.hpp"
#include "learn/train/soap.hpp"

namespace phasecast::learn {
namespace {

struct Constants {
  double mean_decay, variance_decay, epsilon;
};
constexpr Constants plain{0.9, 0.999, 1e-7};  // Keras's values, which the paper used.
constexpr Constants turned{0.95, 0.99, 1e-12};
constexpr std::int64_t refresh_every = 32;  // A power of 2.

/// Moves all of the network's weights to the device, and gives those that train.
std::vector<NamedTensor> place_weights(const Network& network, const TrainingSettings& training, int gpu) {
  std::vector<NamedTensor> weights;
  for (const NamedTensor& weight : network.weights()) {
    if (gpu >= 0) weight.tensor.set_data(weight.tensor.to(at::Device(at::kCUDA, static_cast<c10::DeviceIndex>(gpu))));
    if (!training.freezes(weight.name)) weights.push_back(weight);
  }
  return weights;
}

/// Moves the weights into one buffer, and makes them require gradients.
Flat gather(const std::vector<NamedTensor>& weights) {
  Flat flat(weights, "");
  for (std::size_t i = 0; i < weights.size(); ++i) {
    weights[i].tensor.set_data(flat.parts[i].tensor.copy_(weights[i].tensor.detach()));
    weights[i].tensor.requires_grad_();
  }
  return flat;
}

/// Brings every batch through pinned memory to the same place on the device. Without values it is not used.
struct Feed {
  at::Tensor pinned, place;

  Feed(Index values, at::Device device)
      : pinned(at::empty({2 * values}, at::TensorOptions().pinned_memory(device.is_cuda() && values > 0))),
        place(at::empty({values}, device)) {}

  Frames upload(const StagedBatch& batch) const {
    const Index inputs = std::ssize(batch.inputs), targets = std::ssize(batch.targets);
    if (batch.samples > 0) {
      place.narrow(0, 0, inputs + targets)
          .copy_(borrow(batch.staged, {std::ssize(batch.staged)}), /*non_blocking=*/true);
    }
    return {place.narrow(0, 0, inputs), place.narrow(0, inputs, targets)};
  }
};

/// The numbers that change from one update to the next. A recording would freeze them unless they were tensors.
struct Rates {
  at::Tensor update, learning_rate, shrinkage;

  explicit Rates(at::Device device)
      : update(at::empty({}, device)),
        // LibTorch's Adam reads a double on the host, and a float on a GPU.
        learning_rate(at::empty({}, at::TensorOptions(device).dtype(device.is_cpu() ? at::kDouble : at::kFloat))),
        shrinkage(at::empty({}, device)) {}
};

}  // namespace

struct Optimiser::Buffers {
  const Network& network;
  Reducer& reducer;
  bool is_recurrent;
  double weight_decay;
  std::vector<NamedTensor> trained;
  Flat weights, mean, variance;
  Gradients gradients;
  std::vector<Eigenbasis> bases{};  ///< One per weight with SOAP; otherwise none.
  Feed feed;
  Rates rates;
  Replays replays;

  Buffers(const Network& model, const TrainingSettings& training, Team& team, Index most_values)
      : network(model),
        reducer(team.reducer()),
        is_recurrent(training.kind == Kind::recurrent),
        weight_decay(training.weight_decay),
        trained(place_weights(network, training, team.device().traits().gpu)),
        weights(gather(trained)),
        mean(trained, "adam.mean."),
        variance(trained, "adam.variance."),
        gradients(network, trained, reducer, is_recurrent && team.device().traits().bf16),
        feed(team.device().traits().staged ? most_values : 0, network.device()),
        rates(network.device()),
        replays(team.device().recorder()) {
    if (training.optimiser != Descent::soap) return;
    for (const NamedTensor& weight : trained) bases.emplace_back(weight);
  }

  std::vector<NamedTensor> state() const {
    std::vector<NamedTensor> tensors = mean.parts;
    std::ranges::copy(variance.parts, std::back_inserter(tensors));
    for (const Eigenbasis& basis : bases) std::ranges::copy(basis.state(), std::back_inserter(tensors));
    return tensors;
  }

  void adam(const at::Tensor& target, const Constants& constants) const {
    at::_fused_adam_({target}, {gradients.values().all}, {mean.all}, {variance.all}, {}, {rates.update},
                     rates.learning_rate, constants.mean_decay, constants.variance_decay, /*weight_decay=*/0,
                     constants.epsilon, /*amsgrad=*/false, /*maximize=*/false);
  }

  void soap() {
    for (std::size_t i = 0; i < bases.size(); ++i) {
      const at::Tensor gradient = gradients.values().run(i);
      gradient.copy_(bases[i].observe(gradient));
    }
    const at::Tensor steps = at::zeros(weights.all.sizes(), network.device());
    adam(steps, turned);
    for (std::size_t i = 0; i < bases.size(); ++i) {
      const at::Tensor weight = weights.run(i);
      weight.add_(bases[i].restore(steps.narrow(0, weight.storage_offset(), weight.numel())));
    }
  }

  void descend() {
    if (weight_decay > 0) weights.all.mul_(rates.shrinkage);
    bases.empty() ? adam(weights.all, plain) : soap();
  }

  /// Ranks on unlike processors round differently, and eigenvectors would magnify that.
  void refresh() {
    reducer.wait();
    for (std::size_t i = 0; i < bases.size(); ++i) bases[i].refresh(mean.run(i), variance.run(i));
    for (const Flat* flat : {&weights, &mean, &variance}) reducer.agree(values_of(flat->all));
    for (const Eigenbasis& basis : bases) {
      for (const NamedTensor& part : basis.state()) reducer.agree(values_of(part.tensor));
    }
  }
};

Optimiser::Optimiser(Forecaster& forecaster, const TrainingSettings& training, Team& team, Index most_values)
    : buffers_(std::make_unique<Buffers>(forecaster.network(), training, team, most_values)) {}

Optimiser::~Optimiser() = default;

Staging Optimiser::staging() const { return Staging(values_of(buffers_->feed.pinned)); }

void Optimiser::differentiate(const StagedBatch& own, const BatchShape& whole) {
  Buffers& buffers = *buffers_;
  if (!buffers.is_recurrent) return buffers.gradients.compute(own, {}, whole.samples);
  const Frames frames = buffers.feed.place.numel() > 0 ? buffers.feed.upload(own) : buffers.network.upload(own);
  buffers.replays.run({whole.samples, whole.size[0], whole.size[1]},
                      [&] { buffers.gradients.compute(own, frames, whole.samples); });
}

void Optimiser::update(std::int64_t update, double learning_rate) {
  Buffers& buffers = *buffers_;
  buffers.rates.update.fill_(update);
  buffers.rates.learning_rate.fill_(learning_rate);
  buffers.rates.shrinkage.fill_(static_cast<float>(1 - learning_rate * buffers.weight_decay));
  buffers.replays.run({}, [&] { buffers.descend(); });
  const bool is_due = update % refresh_every == 0 || std::has_single_bit(static_cast<std::uint64_t>(update));
  if (is_due && !buffers.bases.empty()) buffers.refresh();
}

double Optimiser::loss() {
  buffers_->reducer.wait();
  return buffers_->gradients.squared_errors();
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
