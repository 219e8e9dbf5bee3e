#include <fmt/format.h>

#include "learn/models/layers.hpp"
#include "learn/models/network.hpp"

namespace phasecast::learn {
namespace {

struct RecurrentLayer {
  Convolution input, hidden;
};

/// Undefined tensors stand for the zeros before the first frame, which need no arithmetic.
struct State {
  at::Tensor hidden{}, memory{};
};

/// Cutting along the last axis keeps the gradient channels last too.
std::vector<at::Tensor> split_gates(const at::Tensor& gates, Index count) {
  std::vector<at::Tensor> parts = gates.permute({0, 2, 3, 1}).chunk(count, 3);
  for (at::Tensor& part : parts) part = part.permute({0, 3, 1, 2});
  return parts;
}

State lstm_step(const at::Tensor& drive, const at::Tensor& feedback, const State& state) {
  const auto gates = split_gates(feedback.defined() ? drive.add(feedback) : drive, 4);  // Input, forget, new, output.
  at::Tensor memory = gates[0].sigmoid().mul(gates[2].tanh());
  if (feedback.defined()) memory = memory.addcmul(gates[1].sigmoid(), state.memory);
  return {gates[3].sigmoid().mul(memory.tanh()), memory};
}

State gru_step(const at::Tensor& drive, const at::Tensor& feedback, const State& state) {
  const auto driven = split_gates(drive, 3);  // Reset, update, new.
  if (!feedback.defined()) return {driven[1].neg().sigmoid().mul(driven[2].tanh())};
  const auto fed = split_gates(feedback, 3);
  const at::Tensor candidate = driven[2].addcmul(driven[0].add(fed[0]).sigmoid(), fed[2]).tanh();
  return {candidate.lerp(state.hidden, driven[1].add(fed[1]).sigmoid())};
}

State rnn_step(const at::Tensor& drive, const at::Tensor& feedback, const State& /*state*/) {
  return {(feedback.defined() ? drive.add(feedback) : drive).tanh()};
}

struct CellKind {
  State (*step)(const at::Tensor& drive, const at::Tensor& feedback, const State& state);
  std::vector<float> gate_offsets;  ///< One per gate. As in Keras, an LSTM starts with its forget gate open.
};

CellKind cell_kind(Cell cell) {
  if (cell == Cell::lstm) return {lstm_step, {0, 1, 0, 0}};
  return cell == Cell::gru ? CellKind{gru_step, {0, 0, 0}} : CellKind{rnn_step, {0}};
}

class RecurrentNetwork final : public Network {
 public:
  RecurrentNetwork(const NetworkSettings& settings, int channels)
      : channels_(channels), cell_(cell_kind(settings.cell)), kernel_(settings.kernel) {
    Index width = channels;
    for (const int filters : settings.filters) {
      encoder_.push_back(layer(fmt::format("encoder.{}", encoder_.size()), std::exchange(width, filters), filters));
    }
    const Index gates = settings.hidden * std::ssize(cell_.gate_offsets);
    for (int index = 0; index < settings.layers; ++index) {
      const std::string name = fmt::format("recurrent.{}", index);
      recurrent_.push_back(
          {layer(name + ".input", std::exchange(width, settings.hidden), gates, false, cell_.gate_offsets),
           {kernel(name + ".hidden", settings.hidden, gates, false), std::nullopt}});
    }
    for (Index level = std::ssize(encoder_) - 2; level >= 0; --level) {
      const int filters = settings.filters[level];
      decoder_.push_back(
          layer(fmt::format("decoder.{}", decoder_.size()), std::exchange(width, filters), filters, true));
    }
    output_ = layer(fmt::format("decoder.{}", decoder_.size()), width, channels, !encoder_.empty());
  }

  at::Tensor forecast(const Batch& batch) const override {
    return forward(view(upload(batch).inputs, batch.size), batch.samples);
  }

  Loss loss(const Batch& batch, const Frames& frames) const override {
    const at::Tensor next = forward(view(frames.inputs, batch.size), batch.samples);
    const at::Tensor sum = at::mse_loss(next, view(frames.targets, batch.size)).mul(batch.samples);
    return {sum, sum.detach()};
  }

 private:
  at::Tensor view(const at::Tensor& images, const Extents& size) const {
    return images.view({-1, size[0], size[1], channels_}).permute({0, 3, 1, 2});
  }

  /// `frames` holds every sample's first frame, then every sample's second, and so on.
  at::Tensor forward(const at::Tensor& frames, Index samples) const {
    at::Tensor features = frames;
    for (const Convolution& convolve : encoder_) {
      // ReLU commutes with the maximum, and after it has a quarter of the values to do.
      features = at::max_pool2d(convolve(features), {2, 2}, {2, 2}, {0, 0}, {1, 1}, /*ceil_mode=*/true).relu();
    }
    for (const RecurrentLayer& recurrent : recurrent_) {
      const std::vector<at::Tensor> outputs = unroll(recurrent, features, samples);
      features = &recurrent == &recurrent_.back() ? outputs.back() : at::cat(outputs);
    }
    for (const Convolution& convolve : decoder_) features = convolve(features).relu_();
    features = output_(features);
    // Pooling rounds odd sizes up.
    for (const int axis : {2, 3}) {
      if (features.size(axis) != frames.size(axis)) features = features.narrow(axis, 0, frames.size(axis));
    }
    return features.to(at::kFloat).sigmoid();  // Under autocast, bf16 would round the result to 1 part in 256.
  }

  std::vector<at::Tensor> unroll(const RecurrentLayer& recurrent, const at::Tensor& sequence, Index samples) const {
    std::vector<at::Tensor> outputs;
    State state;
    for (const at::Tensor& drive : recurrent.input(sequence).split(samples)) {
      state = cell_.step(drive, outputs.empty() ? at::Tensor() : recurrent.hidden(state.hidden), state);
      outputs.push_back(state.hidden);
    }
    return outputs;
  }

  double fan(Index channels) const { return static_cast<double>(channels * kernel_ * kernel_); }

  at::Tensor kernel(const std::string& name, Index from, Index to, bool transposed) {
    return declare(name + ".weight", {transposed ? from : to, transposed ? to : from, kernel_, kernel_}, fan(from),
                   fan(to));
  }

  Convolution layer(const std::string& name, Index from, Index to, bool transposed = false,
                    const std::vector<float>& offsets = {}) {
    return {kernel(name, from, to, transposed), declare(name + ".bias", {to}, fan(from), fan(to), offsets), transposed};
  }

  Index channels_;
  CellKind cell_;
  Index kernel_;
  std::vector<Convolution> encoder_, decoder_;
  std::vector<RecurrentLayer> recurrent_;
  Convolution output_;
};

}  // namespace

std::unique_ptr<Network> make_recurrent_network(const NetworkSettings& settings, int channels) {
  return std::make_unique<RecurrentNetwork>(settings, channels);
}

}  // namespace phasecast::learn
