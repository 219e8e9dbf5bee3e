#pragma once

// The shapes of the solver's loops on a CPU. Kokkos gives each thread a slab of slices, and the compiler
// vectorises along rows.

#include <algorithm>
#include <vector>

#include "core/physics/pointwise.hpp"
#include "solver/grid/layout.hpp"
#include "solver/grid/threads.hpp"

namespace phasecast {

/// Runs body(0) ... body(count - 1) at once.
template <class Body>
void for_each_task(const char* label, int count, const Body& body) {
  run_tasks(label, count, [](const void* own, int task) { (*static_cast<const Body*>(own))(task); }, &body);
}

/// How many threads can each get `thickness` slices of `box`, and enough cells to repay waking them.
inline int slab_count(const Box& box, Index thickness = 1) {
  constexpr Index least_cells = 4096;
  const Index by_cells = cells_in(box) / least_cells;
  return static_cast<int>(std::clamp<Index>(std::min(by_cells, box[slices].size() / thickness), 1, thread_count()));
}

inline Box slab_of(Box box, int slab, int count) {
  const Interval all = box[slices];
  box[slices] = {all.begin + all.size() * slab / count, all.begin + all.size() * (slab + 1) / count};
  return box;
}

/// Runs body(slab's number, slab) in parallel and merges what it returns with Result::merge.
/// Merging must be exact (integer sums, extremes), or results would depend on threads and ranks.
template <class Result, class Body>
Result reduce_slabs(const char* label, const Box& box, const Body& body) {
  const int count = slab_count(box);
  std::vector<Result> parts(count);
  for_each_task(label, count, [&](int slab) { parts[slab] = body(slab, slab_of(box, slab, count)); });
  for (int slab = 1; slab < count; ++slab) parts[0].merge(parts[slab]);
  return parts[0];
}

template <class Body>
PHASECAST_POINTWISE void each_row(const Box& box, const Body& body) {
  for (Index slice = box[slices].begin; slice < box[slices].end; ++slice) {
    for (Index row = box[rows].begin; row < box[rows].end; ++row) body(slice, row);
  }
}

/// Runs body(column) as a vector loop. No column may read what another writes.
template <class Body>
PHASECAST_POINTWISE void each_column(Interval range, const Body& body) {
#if defined(__clang__)
#pragma clang loop vectorize(assume_safety)
#else
#pragma GCC ivdep
#endif
  for (Index column = range.begin; column < range.end; ++column) body(column);
}

/// Runs body(slice, row) on all rows of `box` in parallel. Each thread copies `body`, so what it
/// captures by value stays in registers.
template <class Body>
void for_rows(const char* label, const Box& box, const Body& body) {
  const int count = slab_count(box);
  for_each_task(label, count,
                [&](int slab) __attribute__((flatten)) { each_row(slab_of(box, slab, count), Body(body)); });
}

/// The same for body(slice, row, result), which adds a row to its thread's result.
template <class Result, class Body>
Result reduce_rows(const char* label, const Box& box, const Body& body) {
  return reduce_slabs<Result>(label, box, [&](int /*number*/, const Box& slab) __attribute__((flatten)) {
    Result result;
    each_row(slab, [&result, own = body](Index slice, Index row) { own(slice, row, result); });
    return result;
  });
}

}  // namespace phasecast
