#include "solver/stepping/multistep.hpp"

#include <algorithm>
#include <cmath>

namespace phasecast {
namespace {

using Nodes = std::array<double, most_history + 1>;

Nodes node_times(const StepHistory& history) {
  Nodes times{};
  for (int node = 0; node < history.count; ++node) times[node + 1] = times[node] - history.lengths[node];
  return times;
}

struct Basis {
  double value = 1;
  double slope = 0;
};

Basis lagrange(const StepHistory& history, int node, double time) {
  const Nodes times = node_times(history);
  Basis basis;
  for (int other = 0; other <= history.count; ++other) {
    if (other == node) continue;
    const double gap = times[node] - times[other];
    basis.slope = (basis.slope * (time - times[other]) + basis.value) / gap;
    basis.value *= (time - times[other]) / gap;
  }
  return basis;
}

}  // namespace

void StepHistory::push(double length) {
  std::shift_right(lengths.begin(), lengths.end(), 1);
  lengths[0] = length;
  count = std::min(count + 1, most_history);
}

Extrapolation StepHistory::at(double time) const {
  Extrapolation weights;
  Basis sum{0, 0};
  for (int node = count; node >= 1; --node) {
    const Basis basis = lagrange(*this, node, time);
    weights.value[node - 1] = sum.value -= basis.value;
    weights.slope[node - 1] = sum.slope -= basis.slope;
  }
  return weights;
}

double StepHistory::gamma(double step) const {
  const Nodes times = node_times(*this);
  double sum = 0;
  for (int node = 0; node <= count; ++node) sum += 1 / (step - times[node]);
  return 1 / sum;
}

double StepHistory::error_per_correction(double step) const { return gamma(step) / (step - node_times(*this)[count]); }

// A very stiff mode ends a step as the leftover share of its prediction, and a prediction magnifies
// an alternating mode by `gain`: 31 for five equal steps. The roots of that recurrence stay inside
// the unit circle for shares from -1 / gain to 2.3 / gain; the margin covers the linearisation.
Leftover StepHistory::leftover(double step) const {
  constexpr double margin = 0.75;
  double gain = 0;
  for (int node = 0; node <= count; ++node) gain += std::abs(lagrange(*this, node, step).value);
  gain = std::max(gain, 7.0);
  return {-margin / gain, 2.3 * margin / gain};
}

}  // namespace phasecast
