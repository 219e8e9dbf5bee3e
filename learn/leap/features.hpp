#pragma once

// What a leap network is shown.

#include <span>
#include <vector>

#include "core/geometry.hpp"
#include "core/physics/model.hpp"
#include "learn/settings.hpp"

namespace phasecast::learn {

/// A field's value is `floor + span * share`, where the components' shares are positive and sum to 1.
struct Bounds {
  double floor, span;

  /// Fractions stay clear of 0 by more than rounding. A double well leaves room for its overshoot.
  static Bounds of(const Model& physics);
};

struct Features {
  /// [2][field][x][y]: the scaled shares, then the scaled chemical potentials or, without those, the logits.
  std::vector<float> planes;
  /// [field][x][y]: the logarithm of each share over the last component's.
  std::vector<float> logits;
};

Features describe(const Frame& frame, const Model& physics, const Grid& grid, bool potential);

/// The numbers that steer every block: powers of the leap's logarithm, then the network's conditions.
std::vector<float> steering(const NetworkSettings& network, const Model& physics, double duration);

/// How many they are.
Index steering_count(const NetworkSettings& network, int fields);

}  // namespace phasecast::learn
