#include "learn/leap/activation.hpp"

#include <algorithm>
#include <xsimd/xsimd.hpp>

namespace phasecast::learn {
namespace {

using Pack = xsimd::batch<float>;
constexpr Index lanes = Pack::size;

Pack load(const float* from) { return Pack::load_unaligned(from); }
Pack sigmoid(Pack value) { return 1.0F / (1.0F + exp(-value)); }

}  // namespace

void activate(Index pixels, Index channels, const float* input, const float* modulation, float* output) {
  for (Index pixel = 0; pixel < pixels; ++pixel) {
    for (Index channel = 0; channel < channels; channel += lanes, input += lanes, output += lanes) {
      const Pack value = fma(load(input), 1.0F + load(modulation + channel), load(modulation + channels + channel));
      (value * sigmoid(value)).store_unaligned(output);
    }
  }
}

void activation_gradients(Index pixels, Index channels, const float* input, const float* modulation,
                          const float* output_gradient, float* input_gradient, float* modulation_gradient) {
  std::fill_n(modulation_gradient, 2 * channels, 0.0F);
  for (Index pixel = 0, i = 0; pixel < pixels; ++pixel) {
    for (Index channel = 0; channel < channels; channel += lanes, i += lanes) {
      const Pack given = load(input + i), factor = 1.0F + load(modulation + channel);
      const Pack value = fma(given, factor, load(modulation + channels + channel)), gate = sigmoid(value);
      const Pack gradient = load(output_gradient + i) * gate * fma(value, 1.0F - gate, Pack(1));
      (gradient * factor).store_unaligned(input_gradient + i);
      float *by_gain = modulation_gradient + channel, *by_offset = by_gain + channels;
      fma(gradient, given, load(by_gain)).store_unaligned(by_gain);
      (gradient + load(by_offset)).store_unaligned(by_offset);
    }
  }
}

}  // namespace phasecast::learn
