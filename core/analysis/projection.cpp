// The nearest valid field is the forecast, shifted by one constant per component and then moved to the
// simplex cell by cell. The shifts are the constraints' multipliers, found by ascent on the dual problem.

#include "core/analysis/projection.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/analysis/measures.hpp"
#include "core/error.hpp"

namespace phasecast {
namespace {

template <std::size_t components>
using Fractions = std::array<double, components>;

// The nearest fractions that sum to 1 with none below `least`.
template <std::size_t components>
Fractions<components> to_simplex(Fractions<components> fractions, double least) {
  double sum = 0, largest = fractions[0], smallest = fractions[0];
  for (const double fraction : fractions) {
    sum += fraction;
    largest = std::max(largest, fraction);
    smallest = std::min(smallest, fraction);
  }
  // The level to subtract is the highest of those that leave one, all but one, or all above the floor.
  const double level = std::max(std::max(largest - (1 - (components - 1) * least), (sum - 1) / components),
                                (sum - smallest - (1 - least)) / (components - 1));
  for (double& fraction : fractions) fraction = std::max(fraction - level, least);
  return fractions;
}

// Fills `out` with the shifted and bounded forecast, and returns by how much its means fall short.
template <std::size_t components>
Fractions<components> bound(const Frame& forecast, const Fractions<components>& shift,
                            const Fractions<components>& means, double least, std::vector<double>& out) {
  const Index cells = volume(forecast.size);
  Fractions<components> shortfall{};
  for (Index cell = 0; cell < cells; ++cell) {
    Fractions<components> fractions = shift;
    fractions.back() += 1;
    for (std::size_t i = 0; i + 1 < components; ++i) {
      fractions[i] += forecast.values[i * cells + cell];
      fractions.back() -= forecast.values[i * cells + cell];
    }
    fractions = to_simplex(fractions, least);
    for (std::size_t i = 0; i + 1 < components; ++i) out[i * cells + cell] = fractions[i];
    for (std::size_t i = 0; i < components; ++i) shortfall[i] += means[i] - fractions[i];
  }
  for (double& value : shortfall) value /= static_cast<double>(cells);
  return shortfall;
}

// Mixes in as little as will do of one valid uniform composition, which makes the means exact.
template <std::size_t components>
void make_up(const Fractions<components>& shortfall, const Fractions<components>& means, double least,
             std::vector<double>& out) {
  double share = 0;
  for (std::size_t i = 0; i < components; ++i) {
    if (shortfall[i] < 0) share = std::max(share, -shortfall[i] / (means[i] - shortfall[i] - least));
  }
  const std::size_t cells = out.size() / (components - 1);
  for (std::size_t i = 0; i + 1 < components; ++i) {
    const double added = share * means[i] + (1 - share) * shortfall[i];
    for (double& value : std::span(out).subspan(i * cells, cells)) value = (1 - share) * value + added;
  }
}

template <std::size_t components>
std::vector<double> project_fractions(const Frame& forecast, std::span<const double> field_means, double least) {
  constexpr int most_iterations = 500;
  Fractions<components> means{};
  std::ranges::copy(field_means, means.begin());
  means.back() = 1 - std::accumulate(field_means.begin(), field_means.end(), 0.0);
  if (!(std::ranges::min(means) > 0)) throw InputError("the mean composition is outside the simplex");
  least = std::min(least, std::ranges::min(means) / 2);

  std::vector<double> out(forecast.values.size());
  Fractions<components> shift{}, velocity{}, shortfall{};
  for (int iteration = 0, since_restart = 0; iteration < most_iterations; ++iteration, ++since_restart) {
    shortfall = bound(forecast, shift, means, least, out);
    if (std::ranges::max(shortfall) < 1e-10) break;
    // Nesterov's momentum, dropped whenever it overshoots.
    if (std::inner_product(shortfall.begin(), shortfall.end(), velocity.begin(), 0.0) < 0) since_restart = 0;
    const double momentum = since_restart / (since_restart + 3.0);
    for (std::size_t i = 0; i < components; ++i) {
      velocity[i] = momentum * velocity[i] + shortfall[i];
      shift[i] += momentum * velocity[i] + shortfall[i];
    }
  }
  make_up(shortfall, means, least, out);
  return out;
}

}  // namespace

std::vector<double> project(const Model& model, const Frame& forecast, std::span<const double> means, double least) {
  if (!std::isfinite(mean(forecast.values))) throw Error("the forecast is not finite", ExitCode::diverged);
  if (model.needs_fractions()) {
    return forecast.fields == 1 ? project_fractions<2>(forecast, means, least)
                                : project_fractions<3>(forecast, means, least);
  }
  std::vector<double> out;
  out.reserve(forecast.values.size());
  for (int field = 0; field < forecast.fields; ++field) {
    const double shift = means[field] - mean(forecast.field(field));
    for (const float value : forecast.field(field)) out.push_back(value + shift);
  }
  return out;
}

}  // namespace phasecast
