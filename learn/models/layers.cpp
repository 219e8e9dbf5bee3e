#include "learn/models/layers.hpp"

#include <ATen/Parallel.h>
#include <torch/csrc/autograd/custom_function.h>

#include "learn/leap/activation.hpp"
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

/// One pass each way, where LibTorch's own operations would make a dozen.
struct Activation : torch::autograd::Function<Activation> {
  static at::Tensor forward(AutogradContext* context, const at::Tensor& input, const at::Tensor& modulation) {
    context->save_for_backward({input, modulation});
    at::Tensor output = uninitialised(input.sizes());
    for (Index i = 0; i < input.size(0); ++i) {
      activate(input.size(2) * input.size(3), input.size(1), sample_in(input, i), sample_in(modulation, i),
               sample_out(output, i));
    }
    return output;
  }

  static variable_list backward(AutogradContext* context, const variable_list& gradients) {
    const variable_list saved = context->get_saved_variables();
    const at::Tensor &input = saved[0], &modulation = saved[1], gradient = gradients[0].contiguous(channels_last);
    variable_list results{uninitialised(input.sizes()), at::empty(modulation.sizes())};
    for (Index i = 0; i < input.size(0); ++i) {
      activation_gradients(input.size(2) * input.size(3), input.size(1), sample_in(input, i), sample_in(modulation, i),
                           sample_in(gradient, i), sample_out(results[0], i), sample_out(results[1], i));
    }
    return results;
  }
};

}  // namespace

at::Tensor uninitialised(at::IntArrayRef shape) { return at::empty(shape, at::kFloat, channels_last); }

at::Tensor Convolution::operator()(const at::Tensor& input) const {
  // LibTorch's direct convolution already runs at a core's peak, so only less arithmetic beats it.
  if (!transposed && weight.size(2) == 3 && input.is_cpu() && input.scalar_type() == at::kFloat &&
      at::get_num_threads() == 1 && winograd::suits(shape_of(input, weight, periodic))) {
    return WinogradConvolution::apply(input.contiguous(channels_last), weight.contiguous(channels_last), bias,
                                      periodic);
  }
  const Index margin = weight.size(2) / 2;
  if (periodic) {
    const at::Tensor padded = at::_pad_circular(input, {margin, margin, margin, margin}).contiguous(channels_last);
    return at::conv2d(padded, weight, bias);
  }
  if (transposed) return at::conv_transpose2d(input, weight, bias, /*stride=*/2, margin, /*output_padding=*/1);
  return at::conv2d(input, weight, bias, /*stride=*/1, margin);
}

at::Tensor activation(const at::Tensor& image, const at::Tensor& modulation) {
  return image.is_cpu() ? Activation::apply(image.contiguous(channels_last), modulation)
                        : composed_activation(image, modulation);
}

at::Tensor composed_activation(const at::Tensor& image, const at::Tensor& modulation) {
  const at::Tensor pixels = image.permute({0, 2, 3, 1});
  const at::Tensor normalised = pixels.mul(pixels.square().mean(3, /*keepdim=*/true).add(0.1).rsqrt());
  const std::vector<at::Tensor> gains_and_offsets = modulation.view({image.size(0), 1, 1, -1}).chunk(2, 3);
  const std::vector<at::Tensor> halves =
      gains_and_offsets[1].addcmul(normalised, gains_and_offsets[0].add(1)).chunk(2, 3);
  return at::cat({halves[0].mul(halves[1]), at::silu(halves[1])}, 3).permute({0, 3, 1, 2});
}

}  // namespace phasecast::learn
