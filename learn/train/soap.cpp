#include "learn/train/soap.hpp"

#include <ATen/ops/eye.h>
#include <ATen/ops/linalg_eigh.h>
#include <fmt/core.h>

namespace phasecast::learn {
namespace {

constexpr double covariance_decay = 0.99;
constexpr Index longest_axis = 1024;

/// Multiplies along the first axis and moves it last, so that after one turn per axis they are all back in place.
at::Tensor turn(const at::Tensor& values, const at::Tensor& matrix) {
  return values.view({matrix.size(0), -1}).t().mm(matrix).view(-1);
}

}  // namespace

Eigenbasis::Eigenbasis(const NamedTensor& weight) : name_(weight.name) {
  std::vector<Index> sizes = weight.tensor.sizes().vec();
  if (sizes.size() == 4) sizes = {sizes[0], sizes[2] * sizes[3], sizes[1]};
  if (sizes.size() == 1 || std::ranges::max(sizes) > longest_axis) return;
  const at::Device device = weight.tensor.device();
  for (const Index size : sizes) axes_.push_back({at::zeros({size, size}, device), at::eye(size, device)});
}

at::Tensor Eigenbasis::observe(const at::Tensor& gradient) {
  at::Tensor values = gradient;
  for (const auto& [covariance, basis] : axes_) {
    // Turning the other axes has left this one's covariance as it was.
    const at::Tensor rows = values.view({basis.size(0), -1});
    covariance.addmm_(rows, rows.t(), covariance_decay, 1 - covariance_decay);
    values = turn(values, basis);
  }
  return values;
}

at::Tensor Eigenbasis::restore(const at::Tensor& step) const {
  at::Tensor values = step;
  for (const Axis& axis : axes_) values = turn(values, axis.basis.t());
  return values;
}

void Eigenbasis::refresh(const at::Tensor& mean, const at::Tensor& variance) {
  for (const auto& [covariance, basis] : axes_) {
    // If the training diverges, the next loss says so more clearly than the eigensolver would.
    const at::Tensor finite = covariance.cpu().nan_to_num(0, 0, 0).to(at::kDouble);
    const at::Tensor vectors = std::get<1>(at::linalg_eigh(finite)).to(at::kFloat).to(basis.device());
    const at::Tensor overlap = basis.t().mm(vectors);
    mean.copy_(turn(mean, overlap));
    variance.copy_(turn(variance, overlap.square()));
    basis.copy_(vectors);
  }
}

std::vector<NamedTensor> Eigenbasis::state() const {
  std::vector<NamedTensor> tensors;
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
    tensors.push_back({fmt::format("adam.covariance.{}.{}", axis, name_), axes_[axis].covariance});
    tensors.push_back({fmt::format("adam.basis.{}.{}", axis, name_), axes_[axis].basis});
  }
  return tensors;
}

}  // namespace phasecast::learn
