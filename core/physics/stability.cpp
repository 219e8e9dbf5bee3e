#include "core/physics/stability.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/physics/dual.hpp"

namespace phasecast {
namespace {

using std::numbers::pi;
using Square = Matrix<double, 2>;

/// A binary alloy's one number stands twice on the diagonal, which leaves its eigenvalues alone.
Square square(const Matrix<double, 1>& single) { return {{{single[0][0], 0}, {0, single[0][0]}}}; }
Square square(const Square& matrix) { return matrix; }

Square product(const Square& a, const Square& b) {
  return tabulate<2>([&](int i) { return tabulate<2>([&](int j) { return a[i][0] * b[0][j] + a[i][1] * b[1][j]; }); });
}

double least_eigenvalue(const Square& a) {
  const double half_gap = (a[0][0] - a[1][1]) / 2;
  return (a[0][0] + a[1][1]) / 2 - std::sqrt(std::max(0.0, half_gap * half_gap + a[0][1] * a[1][0]));
}

/// The growth rates of small waves, by the eigenvalue q of minus the Laplacian: those of -q M (f'' + q K).
class Dispersion {
 public:
  Dispersion(const Model& model, const std::vector<double>& composition) {
    const auto at = [&]<class Part>(const Part&) {
      return tabulate<Part::fields>([&](int i) { return composition[i]; });
    };
    const Square mobility = std::visit([&](const auto& m) { return square(m.matrix(at(m))); }, model.mobility);
    const Square bulk = std::visit([&](const auto& f) { return square(curvature(f, at(f))); }, model.free_energy);
    const Square k = std::visit([](const auto& f) { return square(f.gradient_energy()); }, model.free_energy);
    bulk_ = product(mobility, bulk);
    gradient_ = product(mobility, k);
    const Square adjugate{{{k[1][1], -k[0][1]}, {-k[1][0], k[0][0]}}};
    neutral_ = -least_eigenvalue(product(adjugate, bulk)) / (k[0][0] * k[1][1] - k[0][1] * k[1][0]);
  }

  /// Waves grow for q from 0 to this, if it is positive.
  double neutral() const { return neutral_; }

  double rate(double q) const {
    return -q * least_eigenvalue(tabulate<2>(
                    [&](int i) { return tabulate<2>([&](int j) { return bulk_[i][j] + q * gradient_[i][j]; }); }));
  }

  /// By ever finer scans, since a ternary's two branches can make two peaks.
  double fastest(double low, double high) const {
    constexpr int rounds = 6, intervals = 16;
    for (int round = 0; round < rounds; ++round) {
      const double step = (high - low) / intervals;
      double best = low, best_rate = rate(low);
      for (int i = 1; i <= intervals; ++i) {
        const double q = low + i * step, own = rate(q);
        if (own > best_rate) best = q, best_rate = own;
      }
      low = std::max(low, best - step);
      high = std::min(high, best + step);
    }
    return (low + high) / 2;
  }

 private:
  Square bulk_{}, gradient_{};
  double neutral_ = 0;
};

double lowest_mode(const Grid& grid) {
  Index longest = 0;
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    longest = std::max(longest, grid.size[axis] * (grid.boundary[axis] == Boundary::no_flux ? 2 : 1));
  }
  return std::pow(2 / grid.spacing * std::sin(pi / static_cast<double>(longest)), 2);
}

/// The noise is spread evenly over all modes, and a shell of them about the fastest, ever thinner, outgrows the rest.
double time_to_grow(const Dispersion& dispersion, double q, const Grid& grid, double factor) {
  const double rate = dispersion.rate(q), k = std::sqrt(q), step = k / 100;
  const double bend =
      std::abs(dispersion.rate(std::pow(k + step, 2)) + dispersion.rate(std::pow(k - step, 2)) - 2 * rate) /
      (step * step);
  const double shell =
      (grid.dimensions == 2 ? 2 * pi * k : 4 * pi * q) * std::pow(grid.spacing / (2 * pi), grid.dimensions);
  double time = std::log(factor) / rate;
  for (int round = 0; round < 4; ++round) {
    const double share = std::clamp(shell * std::sqrt(pi / (bend * time)), 1 / static_cast<double>(grid.cells()), 1.0);
    time = std::log(factor / std::sqrt(share)) / rate;
  }
  return time;
}

}  // namespace

std::optional<Stability> linear_stability(const SimulationConfig& config) {
  if (config.initial.composition.empty()) return std::nullopt;
  const Grid& grid = config.grid;
  const Dispersion dispersion(config.model, config.initial.composition);
  Stability stability{INFINITY, 0, INFINITY};
  if (!(dispersion.neutral() > 0)) return stability;
  const double peak = dispersion.fastest(0, dispersion.neutral());
  stability.wavelength = 2 * pi / std::sqrt(peak);

  const double q = std::clamp(peak, lowest_mode(grid), 4 * grid.dimensions / (grid.spacing * grid.spacing));
  stability.growth_rate = std::max(0.0, dispersion.rate(q));
  if (stability.growth_rate == 0 || config.initial.noise == 0) return stability;
  const auto* wells = std::get_if<DoubleWell>(&config.model.free_energy);
  const double factor = 0.1 * (wells != nullptr ? wells->high - wells->low : 1) / (config.initial.noise / std::sqrt(3));
  // Stronger noise is first smoothed away, and then grows like any other.
  stability.separation_time = config.schedule.start + time_to_grow(dispersion, q, grid, std::max(factor, 1.5));
  return stability;
}

}  // namespace phasecast
