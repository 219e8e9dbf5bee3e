#pragma once

#include "core/geometry.hpp"

// The nonlinearity of a leap network, on one image, [pixel][channel], with a multiple of 32 channels.
//
// Each pixel is divided by about its root mean square, and each channel becomes (1 + gain) value + offset. With a and b
// the two halves of the channels, the result is a b, then SiLU(b). The products suit moving interfaces, whose change
// is a speed times a slope. `modulation` holds each channel's gain, then each one's offset.
namespace phasecast::learn {

/// `output` may be `input`.
void activate(Index pixels, Index channels, const float* input, const float* modulation, float* output);

void activation_gradients(Index pixels, Index channels, const float* input, const float* modulation,
                          const float* output_gradient, float* input_gradient, float* modulation_gradient);

}  // namespace phasecast::learn
