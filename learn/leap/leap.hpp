#pragma once

#include <span>
#include <vector>

#include "learn/leap/canvas.hpp"
#include "learn/leap/features.hpp"
#include "learn/leap/symmetry.hpp"

namespace phasecast::learn {

/// One leap, but for the U-Net in its middle: it makes the U-Net's input from a frame, and a frame from its output.
///
/// As far as the physics' symmetries allow, the network sees the components in the order of their means. So it has to
/// learn only one of the orders, and what it forecasts does not depend on the components' names.
class Leap {
 public:
  /// The result is to have these `means`, one per field.
  Leap(const NetworkSettings& network, const Model& physics, const Grid& grid, const Frame& from, double duration,
       std::span<const double> means);

  /// Of the U-Net's input, and of its output.
  static Index channels(int fields) { return Index{2} * fields * Canvas::per_plane; }

  const Canvas& canvas() const { return canvas_; }
  const std::vector<float>& steering() const { return steering_; }
  void write_input(float* image) const { canvas_.paint(features_.planes, image); }

  /// Holds NaN if the output is not finite.
  Frame finish(const float* output);

  /// After `finish`: writes the gradient by the output of the RMS error of all components, the last one too, times
  /// `weight`.
  void differentiate(const Frame& truth, double weight, float* output_gradient);

 private:
  Canvas canvas_;
  Extents size_;
  Bounds bounds_;
  Relabelling order_;
  std::vector<double> mean_shares_;
  float stride_;  ///< The change of a logit per unit of output.
  std::vector<float> steering_;
  Features features_;
  std::vector<float> shares_;
};

}  // namespace phasecast::learn
