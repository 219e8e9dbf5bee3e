#include "learn/models/forecaster.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "learn/models/network.hpp"
#include "learn/random.hpp"

namespace phasecast::learn {
namespace {

constexpr double most_parameters = 2.5e8;

Arrays first_weights(const Network& network, Initialisation rule, std::int64_t seed) {
  Random random(seed, 0);
  Arrays arrays;
  for (const Weight& weight : network.weights()) {
    const double deviation = std::sqrt(2 / (weight.fan_in + (rule == Initialisation::he ? 0 : weight.fan_out)));
    std::vector<float> values(weight.tensor.numel());
    for (std::size_t i = 0; i < values.size(); ++i) {
      const float offset = weight.offsets.empty() ? 0 : weight.offsets[i * weight.offsets.size() / values.size()];
      values[i] = offset + static_cast<float>(deviation * random.normal());
    }
    arrays[weight.name] = {weight.tensor.sizes().vec(), std::move(values)};
  }
  return arrays;
}

void load(const Network& network, const Arrays& arrays) {
  for (const Weight& weight : network.weights()) assign(weight, arrays);
  expect_count(arrays, network.weights().size());
}

std::unique_ptr<Network> make_network(const NetworkSettings& settings, int channels) {
  return (settings.kind == Kind::leap ? make_leap_network : make_recurrent_network)(settings, channels);
}

}  // namespace

at::Tensor borrow(std::span<const float> values, at::IntArrayRef shape) {
  return at::from_blob(const_cast<float*>(values.data()), shape);
}

Array to_array(const at::Tensor& tensor) {
  const at::Tensor dense = tensor.detach().cpu().contiguous();
  const float* values = dense.const_data_ptr<float>();
  return {dense.sizes().vec(), {values, values + dense.numel()}};
}

void assign(const NamedTensor& target, const Arrays& arrays) {
  const std::vector<Index> shape = target.tensor.sizes().vec();
  const Array& array = find_array(arrays, target.name, shape);
  target.tensor.detach().copy_(borrow(array.values, array.shape));
}

at::Tensor Network::declare(std::string name, at::IntArrayRef shape, double fan_in, double fan_out,
                            std::vector<float> offsets) {
  double count = static_cast<double>(c10::multiply_integers(shape));
  for (const Weight& weight : weights_) count += static_cast<double>(weight.tensor.numel());
  if (count > most_parameters) throw InputError(fmt::format("network: has over {} parameters", most_parameters));
  const auto format = shape.size() == 4 ? at::MemoryFormat::ChannelsLast : at::MemoryFormat::Contiguous;
  weights_.push_back({{std::move(name), at::empty(shape, at::kFloat, format)}, fan_in, fan_out, std::move(offsets)});
  return weights_.back().tensor;
}

Frames Network::upload(const Batch& batch) const {
  const auto flat = [&](const std::vector<float>& values) { return borrow(values, {std::ssize(values)}).to(device()); };
  return {flat(batch.inputs), flat(batch.targets)};
}

Forecaster::Forecaster(const NetworkSettings& settings, int channels, std::int64_t seed)
    : network_(make_network(settings, channels)) {
  load(*network_, first_weights(*network_, settings.initialisation, seed));
}

Forecaster::Forecaster(const NetworkSettings& settings, int channels, const Arrays& weights)
    : network_(make_network(settings, channels)) {
  load(*network_, weights);
}

Forecaster::Forecaster(Forecaster&&) noexcept = default;
Forecaster::~Forecaster() = default;

std::vector<float> Forecaster::predict(const Batch& batch) const {
  const c10::NoGradGuard no_gradients;
  return to_array(network_->forecast(batch).permute({0, 2, 3, 1})).values;
}

double Forecaster::loss(const Batch& batch) const {
  const c10::NoGradGuard no_gradients;
  return batch.samples == 0 ? 0 : network_->loss(batch, network_->upload(batch)).squared_errors.item<double>();
}

Arrays Forecaster::weights() const {
  Arrays arrays;
  for (const Weight& weight : network_->weights()) arrays[weight.name] = to_array(weight.tensor);
  return arrays;
}

}  // namespace phasecast::learn
