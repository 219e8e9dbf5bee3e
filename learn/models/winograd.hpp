#pragma once

#include "core/geometry.hpp"

// 3x3 convolutions by Winograd's F(4x4, 3x3), which needs a quarter of the
// multiplications (Lavin and Gray, arXiv:1509.09308). They run on the calling thread, in float32.
// Images are [sample][x][y][channel] and weights [output][3][3][input].
namespace phasecast::learn::winograd {

struct Shape {
  Index samples, width, height, inputs, outputs;
  bool periodic = false;  ///< Otherwise, zeros lie beyond the edges.
};

/// What to add to a convolution. Either may be null, and `image` may be the output itself.
struct Addends {
  const float* bias = nullptr;
  const float* image = nullptr;
};

/// Whether this build has wide enough vectors to be fast, and the channels fill them. Multiples of 32 always work.
bool suits(const Shape& shape);

void convolve(const Shape& shape, const float* input, const float* weights, Addends addends, float* output);

void input_gradient(const Shape& shape, const float* output_gradient, const float* weights, float* result);

void weight_gradient(const Shape& shape, const float* input, const float* output_gradient, float* weights);

}  // namespace phasecast::learn::winograd
