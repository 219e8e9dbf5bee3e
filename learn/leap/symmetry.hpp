#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/geometry.hpp"
#include "core/physics/model.hpp"

namespace phasecast::learn {

/// A renaming of the components: component i becomes what component `source[i]` was.
struct Relabelling {
  std::array<int, 3> source{0, 1, 2};
  double total = 1;  ///< The sum of all components: 1, or for a double well the sum of its wells.

  Relabelling inverse() const;

  /// One mean per field, relabelled.
  std::vector<double> operator()(std::span<const double> means) const;
  Frame operator()(const Frame& frame) const;
};

/// The relabellings that leave the equations unchanged, the identity first.
std::vector<Relabelling> symmetries(const Model& physics);

}  // namespace phasecast::learn
