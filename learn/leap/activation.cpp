#include "learn/leap/activation.hpp"

#include <algorithm>
#include <cmath>
#include <xsimd/xsimd.hpp>

namespace phasecast::learn {
namespace {

using Pack = xsimd::batch<float>;
constexpr Index lanes = Pack::size;

Pack load(const float* from) { return Pack::load_unaligned(from); }
Pack sigmoid(Pack value) { return 1.0F / (1.0F + exp(-value)); }

float mean_product(const float* one, const float* other, Index channels) {
  Pack sum(0);
  for (Index channel = 0; channel < channels; channel += lanes)
    sum = fma(load(one + channel), load(other + channel), sum);
  return reduce_add(sum) / static_cast<float>(channels);
}

struct Pixel {
  const float *values, *modulation;
  Index channels;
  float scale = 1 / std::sqrt(0.1F + mean_product(values, values, channels));

  Pack normalised(Index channel) const { return scale * load(values + channel); }
  Pack factor(Index channel) const { return 1.0F + load(modulation + channel); }
  Pack modulated(Index channel) const {
    return fma(normalised(channel), factor(channel), load(modulation + channels + channel));
  }
};

}  // namespace

void activate(Index pixels, Index channels, const float* input, const float* modulation, float* output) {
  const Index half = channels / 2;
  for (Index first = 0; first < pixels * channels; first += channels) {
    const Pixel pixel{input + first, modulation, channels};
    for (Index channel = 0; channel < half; channel += lanes) {
      const Pack a = pixel.modulated(channel), b = pixel.modulated(half + channel);
      (a * b).store_unaligned(output + first + channel);
      (b * sigmoid(b)).store_unaligned(output + first + half + channel);
    }
  }
}

void activation_gradients(Index pixels, Index channels, const float* input, const float* modulation,
                          const float* output_gradient, float* input_gradient, float* modulation_gradient) {
  std::fill_n(modulation_gradient, 2 * channels, 0.0F);
  const Index half = channels / 2;
  for (Index first = 0; first < pixels * channels; first += channels) {
    const Pixel pixel{input + first, modulation, channels};
    float* result = input_gradient + first;
    const auto pull_back = [&](Index channel, Pack gradient) {
      float *by_gain = modulation_gradient + channel, *by_offset = by_gain + channels;
      fma(gradient, pixel.normalised(channel), load(by_gain)).store_unaligned(by_gain);
      (gradient + load(by_offset)).store_unaligned(by_offset);
      (pixel.scale * gradient * pixel.factor(channel)).store_unaligned(result + channel);
    };
    for (Index channel = 0; channel < half; channel += lanes) {
      const Pack a = pixel.modulated(channel), b = pixel.modulated(half + channel), gate = sigmoid(b);
      const Pack by_product = load(output_gradient + first + channel);
      const Pack by_silu = load(output_gradient + first + half + channel);
      pull_back(channel, by_product * b);
      pull_back(half + channel, by_product * a + by_silu * gate * fma(b, 1.0F - gate, Pack(1)));
    }
    const Pack through_scale(-pixel.scale * pixel.scale * mean_product(pixel.values, result, channels));
    for (Index channel = 0; channel < channels; channel += lanes) {
      fma(through_scale, load(pixel.values + channel), load(result + channel)).store_unaligned(result + channel);
    }
  }
}

}  // namespace phasecast::learn
