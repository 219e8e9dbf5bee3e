#include "learn/train/gradients.hpp"

#include <c10/core/AutogradState.h>
#include <torch/csrc/autograd/autograd.h>

#include "learn/models/autocast.hpp"

namespace phasecast::learn {
namespace {

std::vector<std::size_t> sizes_of(const Flat& flat) {
  std::vector<std::size_t> sizes;
  sizes.reserve(flat.parts.size());
  for (const NamedTensor& part : flat.parts) sizes.push_back(part.tensor.numel());
  return sizes;
}

}  // namespace

Gradients::Gradients(const Network& network, const std::vector<NamedTensor>& trained, Reducer& reducer, bool bf16)
    : network_(network),
      bf16_(bf16),
      values_(trained, ""),
      squared_errors_(at::zeros({}, values_.all.options().dtype(at::kDouble))),
      buckets_(reducer, values_of(values_.all), sizes_of(values_)) {
  // A GPU's backward pass would otherwise run on another thread, and call the reducer from there.
  c10::AutogradState::get_tls_state().set_multithreading_enabled(false);
  for (std::size_t part = 0; part < trained.size(); ++part) {
    trained_.push_back(trained[part].tensor);
    hooks_.push_back(trained_.back().register_hook([this, part](const at::Tensor& gradient) { take(part, gradient); }));
  }
}

Gradients::~Gradients() {
  for (std::size_t part = 0; part < hooks_.size(); ++part) trained_[part].remove_hook(hooks_[part]);
}

void Gradients::take(std::size_t part, const at::Tensor& gradient) {
  const at::Tensor& place = values_.parts[part].tensor;
  gradient.defined() ? place.copy_(gradient) : place.zero_();
  buckets_.mark_ready(part);
}

void Gradients::compute(const Batch& batch, const Frames& frames, Index global_samples) {
  std::vector<at::Tensor> gradients(trained_.size());
  if (batch.samples == 0) {
    squared_errors_.zero_();
  } else {
    const Loss loss = [&] {
      const Autocast autocast(network_.device().type(), bf16_);
      return network_.loss(batch, frames);
    }();
    squared_errors_.copy_(loss.squared_errors);
    gradients = torch::autograd::grad({loss.objective.div(global_samples)}, trained_, {}, std::nullopt,
                                      /*create_graph=*/false, /*allow_unused=*/true);
  }
  // No hook tells of an unused weight, such as the hidden state's when there is one input frame.
  for (std::size_t part = 0; part < trained_.size(); ++part) {
    if (!buckets_.is_ready(part)) take(part, gradients[part]);
  }
  buckets_.finish();
}

}  // namespace phasecast::learn
