#include "learn/data/chain.hpp"

#include <algorithm>
#include <cmath>

#include "learn/leap/symmetry.hpp"

namespace phasecast::learn {
namespace {

/// Where each cell along an axis comes from, after a flip and, if the axis is periodic, a shift.
std::vector<Index> draw_axis(const Grid& grid, int axis, Index stride, Random& random) {
  const Index cells = grid.size[axis];
  const auto shift = static_cast<Index>(grid.boundary[axis] == Boundary::periodic ? random.below(cells) : 0);
  std::vector<Index> places(cells);
  for (Index i = 0; i < cells; ++i) places[i] = (i + shift) % cells * stride;
  if (random.below(2) == 1) std::ranges::reverse(places);
  return places;
}

}  // namespace

bool Chain::operator==(const Chain& other) const {
  return times == other.times && std::ranges::equal(frames, other.frames, {}, &Frame::values, &Frame::values);
}

std::vector<std::size_t> draw_chain(std::span<const double> times, const Window& window, const NetworkSettings& network,
                                    int unroll, Random& random) {
  times = times.first(window.back() + 1);
  std::vector<std::size_t> frames{window.front()};
  double wanted = network.interval;
  if (random.below(2) == 1) {
    const auto [first, end] = leap_targets(times, window.front(), network);
    const double shortest = times[first] - times[window.front()], longest = times[end - 1] - times[window.front()];
    wanted = shortest * std::pow(longest / shortest, random.uniform());
  }
  while (std::ssize(frames) <= unroll) {
    const auto [first, end] = leap_targets(times, frames.back(), network);
    if (first >= end) break;
    const double now = times[frames.back()];
    const std::span reachable = times.subspan(first, end - first);
    const auto mismatch = [&](double time) { return std::abs(std::log((time - now) / wanted)); };
    frames.push_back(first + (std::ranges::min_element(reachable, {}, mismatch) - reachable.begin()));
  }
  return frames;
}

void augment(Chain& chain, Random& random) {
  const Grid& grid = chain.grid;
  std::vector<Index> xs = draw_axis(grid, 0, grid.size[1], random), ys = draw_axis(grid, 1, 1, random);
  if (grid.size[0] == grid.size[1] && grid.boundary[0] == grid.boundary[1] && random.below(2) == 1) xs.swap(ys);
  const std::vector<Relabelling> relabellings = symmetries(chain.physics);
  const Relabelling& relabel = relabellings[random.below(relabellings.size())];
  for (Frame& frame : chain.frames) {
    const Frame source = relabel(frame);
    float* value = frame.values.data();
    for (int field = 0; field < frame.fields; ++field) {
      for (const Index x : xs) {
        const float* line = source.field(field).data() + x;
        for (const Index y : ys) *value++ = line[y];
      }
    }
  }
}

}  // namespace phasecast::learn
