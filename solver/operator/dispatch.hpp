#pragma once

#include <stdexcept>
#include <type_traits>
#include <variant>

#include "core/physics/model.hpp"

namespace phasecast {

/// Calls visitor(energy, mobility, dimensions as a constant) with the model's own types.
template <class Result, class Visitor>
Result dispatch(const Model& model, int dimensions, const Visitor& visitor) {
  return std::visit(
      [&]<class Energy, class Mobile>(const Energy& energy, const Mobile& mobility) -> Result {
        if constexpr (Energy::fields != Mobile::fields) {
          throw std::invalid_argument("the free energy and the mobility have different numbers of fields");
        } else if (dimensions == 2) {
          return visitor(energy, mobility, std::integral_constant<int, 2>{});
        } else {
          return visitor(energy, mobility, std::integral_constant<int, 3>{});
        }
      },
      model.free_energy, model.mobility);
}

}  // namespace phasecast
