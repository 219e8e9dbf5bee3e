#include "solver/grid/partition.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>

#include "core/error.hpp"

namespace phasecast {
namespace {

/// The cells on cuts, or infinity if a block would be too thin.
double cost_of(const Grid& grid, const std::array<int, 3>& counts) {
  double cost = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (counts[axis] == 1) continue;
    if (grid.size[axis] / counts[axis] < Partition::thinnest_allowed) return std::numeric_limits<double>::infinity();
    // A cut across the contiguous axis also shortens every vector loop.
    const double weight = axis == grid.dimensions - 1 ? 2 : 1;
    cost += weight * counts[axis] * static_cast<double>(grid.cells()) / static_cast<double>(grid.size[axis]);
  }
  return cost;
}

std::array<int, 3> choose_counts(const Grid& grid, int ranks) {
  std::array<int, 3> best{};
  double least = std::numeric_limits<double>::infinity();
  for (int x = ranks; x >= 1; --x) {
    if (ranks % x != 0) continue;
    for (int y = ranks / x; y >= 1; --y) {
      if (ranks / x % y != 0) continue;
      const std::array counts{x, y, ranks / x / y};
      if (const double cost = cost_of(grid, counts); cost < least) {
        least = cost;
        best = counts;
      }
    }
  }
  if (best[0] == 0) {
    throw InputError(fmt::format(
        "grid.size: {} cells cannot be cut into {} blocks at least {} cells thick; use fewer ranks",
        fmt::join(grid.size.begin(), grid.size.begin() + grid.dimensions, " x "), ranks, Partition::thinnest_allowed));
  }
  return best;
}

}  // namespace

Partition::Partition(const Grid& grid, int ranks, int rank)
    : grid_(grid),
      counts_(choose_counts(grid, ranks)),
      position_{rank / counts_[2] / counts_[1], rank / counts_[2] % counts_[1], rank % counts_[2]} {
  for (int axis = 0; axis < 3; ++axis) {
    owned_.offset[axis] = start(axis, position_[axis]);
    owned_.size[axis] = start(axis, position_[axis] + 1) - owned_.offset[axis];
  }
}

std::vector<Index> Partition::extents(int axis) const {
  std::vector<Index> result(counts_[axis]);
  for (int block = 0; block < counts_[axis]; ++block) result[block] = start(axis, block + 1) - start(axis, block);
  return result;
}

Index Partition::thinnest() const {
  Index least = grid_.size[0];
  for (int axis = 0; axis < grid_.dimensions; ++axis) least = std::min(least, grid_.size[axis] / counts_[axis]);
  return least;
}

std::optional<int> Partition::neighbour(int axis, int direction) const {
  std::array<int, 3> there = position_;
  there[axis] += direction;
  const bool outside = there[axis] < 0 || there[axis] == counts_[axis];
  if (outside && grid_.boundary[axis] == Boundary::no_flux) return std::nullopt;
  there[axis] = (there[axis] + counts_[axis]) % counts_[axis];
  return (there[0] * counts_[1] + there[1]) * counts_[2] + there[2];
}

}  // namespace phasecast
