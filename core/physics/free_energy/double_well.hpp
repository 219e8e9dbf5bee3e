#pragma once

#include "core/config/setting.hpp"
#include "core/physics/parameters.hpp"
#include "core/physics/pointwise.hpp"

namespace phasecast {

/// f = barrier (c - low)^2 (high - c)^2 + (kappa / 2) |grad c|^2
struct DoubleWell {
  static constexpr int fields = 1;
  static constexpr const char* name = "double_well";
  static constexpr bool needs_fractions = false;  // Values overshoot the wells, and may.

  double barrier = 1;
  double low = 0;
  double high = 1;
  double kappa = 1;

  PHASECAST_POINTWISE double density(const Vector<double, 1>& c) const {
    const double product = (c[0] - low) * (high - c[0]);
    return barrier * product * product;
  }

  template <class T>
  PHASECAST_POINTWISE Vector<T, 1> potential(const Vector<T, 1>& c) const {
    const T offset = c[0] - (low + high) / 2;
    return {offset * (4 * barrier * (offset * offset) - barrier * (high - low) * (high - low))};
  }

  Matrix<double, 1> gradient_energy() const { return {{{kappa}}}; }

  Parameters parameters() const {
    return {{"barrier", barrier}, {"wells.0", low}, {"wells.1", high}, {"kappa", kappa}};
  }

  static DoubleWell read(const Setting& model) {
    DoubleWell result{.barrier = model["barrier"].number_or(1, positive),
                      .kappa = model["kappa"].number_or(1, positive)};
    if (const Setting wells = model["wells"]; wells.present()) {
      const auto items = wells.items();
      if (items.size() != 2) wells.fail("expected two compositions, such as [0, 1]");
      result.low = items[0].number({.lowest = -100});
      result.high = items[1].number({.lowest = result.low, .highest = 100, .excludes_lowest = true});
    }
    return result;
  }
};

}  // namespace phasecast
