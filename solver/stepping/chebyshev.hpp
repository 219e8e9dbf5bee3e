#pragma once

#include <vector>

#include "solver/operator/decay_rates.hpp"

namespace phasecast {

/// A fixed sequence of stages that solves (I - gamma J) x = r roughly: see Stage for their form.
struct ChebyshevPlan {
  struct Coefficients {
    double momentum;
    double weight;
  };

  double smoothing = 0;
  double gain = 1;                   ///< The solution is the last iterate times this.
  std::vector<Coefficients> stages;  ///< Empty if it would take more than `most_stages`.
};

/// Float32 rounding grows with the square of the stage count.
inline constexpr int most_stages = 1000;

/// The share of each mode's solution that may be left over; negative means overshot.
struct Leftover {
  double least;
  double most;
};

/// The shortest plan that keeps every decaying mode within `leftover`, and solves steady ones exactly.
ChebyshevPlan plan_stages(const DecayRates& rates, double gamma, Leftover leftover);

}  // namespace phasecast
