#include "learn/models/layers.hpp"

#include <ATen/Parallel.h>
#include <torch/csrc/autograd/custom_function.h>

#include "learn/models/winograd.hpp"

namespace phasecast::learn {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

const float* in(const at::Tensor& tensor) { return tensor.const_data_ptr<float>(); }
float* out(const at::Tensor& tensor) { return tensor.mutable_data_ptr<float>(); }

winograd::Shape shape_of(const at::Tensor& input, const at::Tensor& weight, bool periodic) {
  return {input.size(0), input.size(2), input.size(3), weight.size(1), weight.size(0), periodic};
}

struct WinogradConvolution : torch::autograd::Function<WinogradConvolution> {
  static at::Tensor forward(AutogradContext* context, const at::Tensor& input, const at::Tensor& weight,
                            const std::optional<at::Tensor>& bias, bool periodic) {
    context->save_for_backward({input, weight});
    context->saved_data["biased"] = bias.has_value();
    context->saved_data["periodic"] = periodic;
    const winograd::Shape shape = shape_of(input, weight, periodic);
    at::Tensor output = uninitialised({shape.samples, shape.outputs, shape.width, shape.height});
    winograd::convolve(shape, in(input), in(weight), {.bias = bias ? in(*bias) : nullptr}, out(output));
    return output;
  }

  static variable_list backward(AutogradContext* context, const variable_list& gradients) {
    const variable_list saved = context->get_saved_variables();
    const at::Tensor &input = saved[0], &weight = saved[1], gradient = gradients[0].contiguous(channels_last);
    const winograd::Shape shape = shape_of(input, weight, context->saved_data["periodic"].toBool());
    variable_list results(4);
    if (context->needs_input_grad(0)) {
      results[0] = uninitialised(input.sizes());
      winograd::input_gradient(shape, in(gradient), in(weight), out(results[0]));
    }
    if (context->needs_input_grad(1)) {
      results[1] = uninitialised(weight.sizes());
      winograd::weight_gradient(shape, in(input), in(gradient), out(results[1]));
      if (context->saved_data["biased"].toBool()) results[2] = gradient.sum({0, 2, 3});
    }
    return results;
  }
};

}  // namespace

at::Tensor uninitialised(at::IntArrayRef shape) { return at::empty(shape, at::kFloat, channels_last); }

at::Tensor Convolution::operator()(const at::Tensor& input) const {
  // LibTorch's direct convolution already runs at a core's peak, so only less arithmetic beats it.
  if (!transposed && weight.size(2) == 3 && input.is_cpu() && at::get_num_threads() == 1 &&
      winograd::suits(shape_of(input, weight, periodic))) {
    return WinogradConvolution::apply(input.contiguous(channels_last), weight.contiguous(channels_last), bias,
                                      periodic);
  }
  const Index margin = weight.size(2) / 2, extra = transposed ? 1 : 0;
  if (periodic) {
    const at::Tensor padded = at::_pad_circular(input, {margin, margin, margin, margin}).contiguous(channels_last);
    return at::convolution(padded, weight, bias, {1, 1}, {0, 0}, {1, 1}, false, {0, 0}, 1);
  }
  return at::convolution(input, weight, bias, {1 + extra, 1 + extra}, {margin, margin}, {1, 1}, transposed,
                         {extra, extra}, 1);
}

}  // namespace phasecast::learn
