#include "learn/evaluate/resample.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "solver/grid/images.hpp"

namespace phasecast::learn {
namespace {

constexpr double lobes = 4;

double sinc(double x) { return x == 0 ? 1 : std::sin(std::numbers::pi * x) / (std::numbers::pi * x); }

/// Resamples the rows of [row][column] to `count`, and gives [column][row].
std::vector<float> resample_and_turn(std::span<const float> values, Index rows, Index count, Boundary boundary) {
  const Index columns = std::ssize(values) / rows;
  const double ratio = static_cast<double>(rows) / static_cast<double>(count), width = std::max(1.0, ratio);
  std::vector<float> turned(columns * count), sum(columns);
  for (Index row = 0; row < count; ++row) {
    const double centre = (static_cast<double>(row) + 0.5) * ratio - 0.5;
    std::ranges::fill(sum, 0.0F);
    float total = 0;
    const auto last = static_cast<Index>(std::floor(centre + lobes * width));
    for (auto source = static_cast<Index>(std::ceil(centre - lobes * width)); source <= last; ++source) {
      const double offset = (static_cast<double>(source) - centre) / width;
      const auto weight = static_cast<float>(sinc(offset) * sinc(offset / lobes));
      const float* line = &values[image_of(source, rows, boundary == Boundary::periodic) * columns];
      for (Index column = 0; column < columns; ++column) sum[column] += weight * line[column];
      total += weight;
    }
    for (Index column = 0; column < columns; ++column) turned[column * count + row] = sum[column] / total;
  }
  return turned;
}

}  // namespace

std::optional<Grid> coarsened(const Grid& grid, double factor) {
  Grid coarse = grid;
  coarse.spacing *= factor;
  for (int axis = 0; axis < 2; ++axis) {
    const double cells = static_cast<double>(grid.size[axis]) / factor;
    coarse.size[axis] = std::llround(cells);
    if (coarse.size[axis] < 2 || std::abs(cells - std::round(cells)) > 1e-6) return std::nullopt;
  }
  return coarse;
}

Frame resample(const Frame& frame, const Grid& from, const Grid& to) {
  Frame result{to.size, frame.fields, {}};
  for (int field = 0; field < frame.fields; ++field) {
    const std::vector<float> half = resample_and_turn(frame.field(field), from.size[0], to.size[0], from.boundary[0]);
    const std::vector<float> whole = resample_and_turn(half, from.size[1], to.size[1], from.boundary[1]);
    result.values.insert(result.values.end(), whole.begin(), whole.end());
  }
  return result;
}

}  // namespace phasecast::learn
