#pragma once

#include "core/physics/parameters.hpp"
#include "core/physics/pointwise.hpp"

namespace phasecast {

struct ConstantBinaryMobility {
  static constexpr int fields = 1;
  static constexpr bool constant = true;

  double value = 1;

  template <class T>
  PHASECAST_POINTWISE Matrix<T, 1> matrix(const Vector<T, 1>& /*c*/) const {
    return {{{T{value}}}};
  }

  Parameters parameters() const { return {{"mobility", value}}; }
};

/// The cross term enters with a minus sign, as in the paper's Eq. 2.
struct ConstantTernaryMobility {
  static constexpr int fields = 2;
  static constexpr bool constant = true;

  double aa = 1;
  double bb = 1;
  double ab = 0.5;

  template <class T>
  PHASECAST_POINTWISE Matrix<T, 2> matrix(const Vector<T, 2>& /*c*/) const {
    return {{{T{aa}, T{-ab}}, {T{-ab}, T{bb}}}};
  }

  Parameters parameters() const { return {{"mobility.AA", aa}, {"mobility.BB", bb}, {"mobility.AB", ab}}; }
};

}  // namespace phasecast
