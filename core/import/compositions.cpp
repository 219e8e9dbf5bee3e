#include "core/import/compositions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

namespace phasecast::importing {
namespace {

constexpr float rounding = 1e-6F, sum_tolerance = 1e-4F;
constexpr float overshoot = 0.25F;  // Of a double well's values.

/// The first cell that is not `valid`. The usual case, that there is none, vectorises.
template <class Valid>
std::optional<Index> first_invalid(Index cells, const Valid& valid) {
  int invalid = 0;
  for (Index cell = 0; cell < cells; ++cell) invalid |= valid(cell) ? 0 : 1;
  for (Index cell = 0; invalid != 0; ++cell) {
    if (!valid(cell)) return cell;
  }
  return std::nullopt;
}

std::string place_of(Index cell, const Grid& grid) {
  const Extents place{cell / grid.size[2] / grid.size[1], cell / grid.size[2] % grid.size[1], cell % grid.size[2]};
  return fmt::format("cell ({})", fmt::join(std::span(place).first(grid.dimensions), ", "));
}

}  // namespace

std::optional<std::string> find_fault(const SimulationConfig& config, const Rescaling& rescaling,
                                      std::span<const float> values) {
  const Index cells = config.grid.cells(), given = std::ssize(values) / cells;
  const bool wells = std::holds_alternative<DoubleWell>(config.model.free_energy);
  const float slack = wells ? overshoot : rounding;
  for (Index field = 0; field < given; ++field) {
    const float* own = &values[field * cells];
    const auto cell = first_invalid(cells, [=](Index i) { return std::abs(own[i] - 0.5F) <= 0.5F + slack; });
    if (!cell) continue;
    std::string found = fmt::format("{} is {:.6g} in {}", "ABC"[field], rescaling.low + rescaling.span * own[*cell],
                                    place_of(*cell, config.grid));
    if (!std::isfinite(own[*cell])) return found;
    return fmt::format("{}, but must lie {} {} to {}. Check {}the type and the byte order", found,
                       wells ? "about" : "from", rescaling.low, rescaling.low + rescaling.span,
                       wells ? "model.wells (an order parameter's are often [-1, 1]), " : "");
  }
  if (given == 1) return std::nullopt;
  const bool all = given > config.model.fields();
  const float *a = values.data(), *b = a + cells, *last = a + (given - 1) * cells;
  const float third = given == 3 ? 1 : 0, lowest = all ? 1 - sum_tolerance : -1,
              highest = 1 + (all ? sum_tolerance : rounding);
  const auto sum = [=](Index i) { return a[i] + b[i] + third * last[i]; };
  const auto cell = first_invalid(cells, [=](Index i) { return (sum(i) >= lowest) == (sum(i) <= highest); });
  if (!cell) return std::nullopt;
  return fmt::format("the fractions add up to {:.6g} in {}; expected {}1. Check --axes and model.kind", sum(*cell),
                     place_of(*cell, config.grid), all ? "" : "at most ");
}

}  // namespace phasecast::importing
