#pragma once

#include "core/geometry.hpp"

// SiLU of (1 + gain) value + offset on one image, [pixel][channel], with a multiple of 32 channels.
// `modulation` holds each channel's gain, then each one's offset.
namespace phasecast::learn {

/// `output` may be `input`.
void activate(Index pixels, Index channels, const float* input, const float* modulation, float* output);

void activation_gradients(Index pixels, Index channels, const float* input, const float* modulation,
                          const float* output_gradient, float* input_gradient, float* modulation_gradient);

}  // namespace phasecast::learn
