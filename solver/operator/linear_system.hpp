#pragma once

#include "core/physics/model.hpp"
#include "solver/operator/stencil.hpp"

namespace phasecast {

/// Which arrays of one Field<float> hold a linearised step: the right-hand side, then the symmetric
/// curvature, then the symmetric mobility if it varies. One field means one halo exchange.
struct LinearSystem {
  int fields;
  bool variable_mobility;

  static LinearSystem of(const Model& model) {
    return {model.fields(), !std::visit([](const auto& mobility) { return mobility.constant; }, model.mobility)};
  }

  PHASECAST_POINTWISE static constexpr int residual() { return 0; }
  PHASECAST_POINTWISE constexpr int curvature() const { return fields; }
  PHASECAST_POINTWISE constexpr int mobility() const { return curvature() + 2 * fields - 1; }
  constexpr int arrays() const { return mobility() + (variable_mobility ? 2 * fields - 1 : 0); }
};

/// The units of everything held in float32: the spacing, and the first entries of the gradient energy
/// and of an even mixture's mobility are 1. A user's units, such as SI, could overflow it.
struct ReducedUnits {
  double per_curvature;
  double per_mobility;
  double rate;                   ///< One per unit of reduced time, in the user's units.
  Symmetric<float, 2> kappa;     ///< A binary model has only the first entry.
  Symmetric<float, 2> mobility;  ///< Of an even mixture.

  static ReducedUnits of(const Model& model, double spacing);
};

}  // namespace phasecast
