#include "core/store/transpose.hpp"

#include <algorithm>
#include <span>

namespace phasecast {
namespace {

constexpr Index tile = 1 << 12;  // Values whose source and destination fit in the nearest cache.

struct Loop {
  Index count, from_step, to_step;
};

template <class T>
void copy_loops(const T* from, std::span<const Loop> loops, T* to) {
  const auto [count, from_step, to_step] = loops.front();
  if (loops.size() > 1) {
    for (Index i = 0; i < count; ++i) copy_loops(from + i * from_step, loops.subspan(1), to + i * to_step);
  } else if (from_step == 1) {
    std::copy_n(from, count, to);
  } else {
    for (Index i = 0; i < count; ++i) to[i] = from[i * from_step];
  }
}

/// Halves the longest loop until what is left is a tile.
template <class T>
void copy_tiles(const T* from, std::vector<Loop>& loops, Index values, T* to) {
  if (values <= tile || loops.back().from_step == 1) return copy_loops<T>(from, loops, to);
  Loop& longest = *std::ranges::max_element(loops, {}, &Loop::count);
  const Index count = longest.count, half = count / 2;
  longest.count = half;
  copy_tiles(from, loops, values / count * half, to);
  longest.count = count - half;
  copy_tiles(from + half * longest.from_step, loops, values / count * (count - half), to + half * longest.to_step);
  longest.count = count;
}

}  // namespace

template <class T>
void transpose(const T* from, const Sizes& shape, const std::vector<int>& order, T* to) {
  const Sizes strides = strides_of(shape);
  std::vector<Loop> loops{{1, 1, 1}};
  Index to_step = product(shape);
  for (const int axis : order) {
    if (shape[axis] == 1) continue;
    to_step /= shape[axis];
    const Loop loop{shape[axis], strides[axis], to_step};
    if (Loop& last = loops.back(); last.count == 1 || last.from_step == loop.count * loop.from_step) {
      last = {last.count * loop.count, loop.from_step, to_step};
    } else {
      loops.push_back(loop);
    }
  }
  copy_tiles(from, loops, product(shape), to);
}

template void transpose(const float*, const Sizes&, const std::vector<int>&, float*);
template void transpose(const double*, const Sizes&, const std::vector<int>&, double*);

}  // namespace phasecast
