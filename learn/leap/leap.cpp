#include "learn/leap/leap.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "learn/leap/softmax.hpp"

namespace phasecast::learn {
namespace {

/// Means this near count as equal, so that rounding does not decide the order.
constexpr double tie = 0.0125;

/// The first relabelling that leaves each mean lowest, from A on.
Relabelling rising_order(const Model& physics, std::span<const double> means) {
  const std::vector<Relabelling> all = symmetries(physics);
  Relabelling best = all.front();
  for (const Relabelling& candidate : all) {
    if (std::ranges::lexicographical_compare(candidate(means), best(means),
                                             [](double one, double other) { return one < other - tie; })) {
      best = candidate;
    }
  }
  return best;
}
}  // namespace

Leap::Leap(const NetworkSettings& network, const Model& physics, const Grid& grid, const Frame& from, double duration,
           std::span<const double> means)
    : canvas_(grid, network),
      size_(grid.size),
      bounds_(Bounds::of(physics)),
      order_(rising_order(physics, means)),
      mean_shares_(order_(means)),
      stride_(static_cast<float>(2 * duration / (duration + 500))),
      steering_(learn::steering(network, physics, duration)),
      features_(describe(order_(from), physics, grid, network.potential)) {
  for (double& mean : mean_shares_) mean = (mean - bounds_.floor) / bounds_.span;
}

// The output's first half is added to the logits, and its second half scales them, which can erase or sharpen.
Frame Leap::finish(const float* output) {
  std::vector<float>& changes = features_.planes;
  canvas_.crop(output, changes);
  const std::vector<float>& logits = features_.logits;
  const std::size_t count = logits.size();
  shares_.resize(count);
  for (std::size_t i = 0; i < count; ++i) {
    shares_[i] = logits[i] + stride_ * (changes[i] + logits[i] / 2 * changes[count + i]);
  }
  conserving_softmax(shares_, mean_shares_);
  Frame frame{size_, static_cast<int>(mean_shares_.size()), shares_};
  for (float& value : frame.values) value = static_cast<float>(bounds_.floor + bounds_.span * value);
  return order_.inverse()(frame);
}

void Leap::differentiate(const Frame& truth, double weight, float* output_gradient) {
  const Frame ordered = order_(truth);
  const std::size_t count = shares_.size(), cells = volume(size_);
  std::vector<float>& gradient = features_.planes;
  for (std::size_t i = 0; i < count; ++i) {
    gradient[i] = static_cast<float>(bounds_.floor + bounds_.span * shares_[i] - ordered.values[i]);
  }
  // The last component's error is minus the sum of the others'.
  double sum = 0;
  const bool ternary = truth.fields == 2;
#pragma omp simd reduction(+ : sum)
  for (std::size_t cell = 0; cell < cells; ++cell) {
    const float a = gradient[cell], b = ternary ? gradient[cells + cell] : 0;
    sum += a * a + b * b + (a + b) * (a + b);
    gradient[cell] = 2 * a + b;
    gradient[cells + cell] = a + 2 * b;
  }
  const auto terms = static_cast<double>(count + cells);
  const double error = sum / terms;
  conserving_softmax_gradient(shares_, truth.fields, std::span(gradient).first(count));
  const auto factor = static_cast<float>(weight * stride_ * bounds_.span / (terms * std::sqrt(error + 1e-20)));
  for (std::size_t i = 0; i < count; ++i) {
    gradient[i] *= factor;
    gradient[count + i] = gradient[i] * features_.logits[i] / 2;
  }
  canvas_.uncrop(gradient, output_gradient);
}

}  // namespace phasecast::learn
