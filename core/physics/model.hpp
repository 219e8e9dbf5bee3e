#pragma once

#include <string_view>
#include <variant>

#include "core/json.hpp"
#include "core/physics/free_energy/binary_solution.hpp"
#include "core/physics/free_energy/double_well.hpp"
#include "core/physics/free_energy/ternary_solution.hpp"
#include "core/physics/mobility/components.hpp"
#include "core/physics/mobility/constant.hpp"
#include "core/physics/mobility/degenerate.hpp"

namespace phasecast {

/// Every free energy. The first of each field count is that kind's default.
using FreeEnergy = std::variant<TernarySolution, DoubleWell, BinarySolution>;

using Mobility = std::variant<ConstantTernaryMobility, ComponentMobility, ConstantBinaryMobility, DegenerateMobility>;

/// dc/dt = div(M grad mu), mu = potential(c) - K lap c, where K is the free energy's gradient_energy().
struct Model {
  FreeEnergy free_energy;
  Mobility mobility;

  /// Independent compositions: 1 (A) or 2 (A and B).
  int fields() const;

  /// "binary" or "ternary".
  std::string_view kind() const { return fields() == 1 ? "binary" : "ternary"; }

  /// Whether every component must stay strictly between 0 and 1.
  bool needs_fractions() const;

  Parameters parameters() const;
};

/// Reads the `model` section.
Model read_model(const Setting& section);

/// The section, with every default filled in, that `read_model` turns back into `model`.
Json resolved(const Model& model);

}  // namespace phasecast
