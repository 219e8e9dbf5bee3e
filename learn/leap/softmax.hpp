#pragma once

#include <span>

namespace phasecast::learn {

/// Turns logits, [field][cell], into shares in place: the softmax of each cell's logits and a last one of 0. First it
/// shifts each field's logits by the one constant that gives its shares these `means`. Of all shares with those means,
/// these are the nearest to the plain softmax in relative entropy. Logits that are not finite give NaN.
void conserving_softmax(std::span<float> values, std::span<const double> means);

/// Turns the gradient by these `shares` into that by their logits, in place. The shifts follow the logits.
void conserving_softmax_gradient(std::span<const float> shares, int fields, std::span<float> gradient);

}  // namespace phasecast::learn
