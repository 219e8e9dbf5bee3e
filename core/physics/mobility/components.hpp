#pragma once

#include "core/physics/parameters.hpp"
#include "core/physics/pointwise.hpp"

namespace phasecast {

/// The paper's effective ternary mobilities, from those of the components A, B and C.
struct ComponentMobility {
  static constexpr int fields = 2;
  static constexpr bool constant = false;

  double of_a = 1;
  double of_b = 1;
  double of_c = 1;

  template <class T>
  PHASECAST_POINTWISE Matrix<T, 2> matrix(const Vector<T, 2>& fractions) const {
    const T a = fractions[0], b = fractions[1];
    const T aa = of_a * ((1 - a) * (1 - a)) + (of_b + of_c) * (a * a);
    const T bb = of_b * ((1 - b) * (1 - b)) + (of_a + of_c) * (b * b);
    const T cross = of_c * (a * b) - of_a * ((1 - a) * b) - of_b * (a * (1 - b));
    return {{{aa, cross}, {cross, bb}}};
  }

  Parameters parameters() const { return {{"mobility.A", of_a}, {"mobility.B", of_b}, {"mobility.C", of_c}}; }
};

}  // namespace phasecast
