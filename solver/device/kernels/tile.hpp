#pragma once

// The shape of the device's loops. A team of threads takes one tile of one trajectory, and works through
// it in phases, with a barrier after each. Neighbouring threads take neighbouring columns, so their loads
// coalesce. On a host back end one thread plays each of the team's in turn, with the same indices.

#include <Kokkos_Core.hpp>

#include "solver/device/domain.hpp"

#ifdef __CUDA_ARCH__
#define PHASECAST_DEVICE_UNROLL _Pragma("unroll")
#else
#define PHASECAST_DEVICE_UNROLL
#endif

namespace phasecast::device {

inline constexpr int team_threads = 256;

using Team = Kokkos::TeamPolicy<>::member_type;

/// A cell's slice, row and column, from its tile's first.
using Spot = Vector<int, 3>;

/// Loads what no thread of this kernel writes, which lets a GPU start the load ahead of earlier stores.
template <class T>
PHASECAST_POINTWISE T fetch(const T* from) {
#ifdef __CUDA_ARCH__
  return __ldg(from);
#else
  return *from;
#endif
}

PHASECAST_POINTWISE Spot moved(Spot spot, int axis, int by) {
  spot[axis] += by;
  return spot;
}

/// A tile of one row has no margin along the rows.
template <int Slices, int Rows, int Columns>
class Tile {
 public:
  static constexpr int dimensions = Rows == 1 ? 2 : 3;

  PHASECAST_POINTWISE static constexpr int margin(int axis, int depth) { return axis == rows && Rows == 1 ? 0 : depth; }
  PHASECAST_POINTWISE static constexpr int extent(int axis, int depth = 0) {
    return (axis == slices ? Slices : axis == rows ? Rows : Columns) + 2 * margin(axis, depth);
  }
  PHASECAST_POINTWISE static constexpr int cells(int depth) {
    return extent(slices, depth) * extent(rows, depth) * extent(columns, depth);
  }
  PHASECAST_POINTWISE static int tiles_along(const Geometry& block, int axis) {
    return (block.size[axis] + extent(axis) - 1) / extent(axis);
  }
  PHASECAST_POINTWISE static int tiles(const Geometry& block) {
    return tiles_along(block, slices) * tiles_along(block, rows) * tiles_along(block, columns);
  }

  /// Arrays in the team's shared memory, over the tile and `Depth` cells around it.
  template <class T, int Arrays, int Depth>
  struct Patch {
    T values[Arrays][(Slices + 2 * Depth) * (Rows == 1 ? 1 : Rows + 2 * Depth) * (Columns + 2 * Depth)];

    PHASECAST_POINTWISE T& operator()(int array, const Spot& spot) {
      const int row = (spot[slices] + Depth) * extent(rows, Depth) + spot[rows] + margin(rows, Depth);
      return values[array][row * extent(columns, Depth) + spot[columns] + Depth];
    }
  };

  /// The tile's part of Geometry::offsets, in shared memory.
  using Offsets = Vector<Vector<int, Columns + 2 * Geometry::ghosts>, 3>;
  static_assert(Slices <= Columns && Rows <= Columns && Columns + 2 * Geometry::ghosts <= team_threads);

  PHASECAST_POINTWISE Tile(const Team& team, const Geometry& block, Offsets& offsets)
      : team_(team), size_(block.size), offsets_(offsets) {
    const int number = team.league_rank() % tiles(block), across = tiles_along(block, columns);
    origin_ = {number / across / tiles_along(block, rows) * Slices, number / across % tiles_along(block, rows) * Rows,
               number % across * Columns};
    each_thread([&](int thread) {
      PHASECAST_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        if (thread >= extent(axis) + 2 * Geometry::ghosts) continue;
        // Where a tile overhangs its block, it reads the last ghosts again and stores nothing.
        const int index = origin_[axis] + thread - Geometry::ghosts, last = size_[axis] + Geometry::ghosts - 1;
        offsets[axis][thread] = fetch(block.offsets[axis] + (index < last ? index : last));
      }
    });
  }

  /// In arrays with ghosts. The spot may lie up to Geometry::ghosts outside the tile.
  PHASECAST_POINTWISE int offset(const Spot& spot) const {
    const auto along = [&](int axis) { return offsets_[axis][spot[axis] + Geometry::ghosts]; };
    return along(slices) + (Rows == 1 ? offsets_[rows][Geometry::ghosts] : along(rows)) + along(columns);
  }

  /// In arrays of the owned cells alone.
  PHASECAST_POINTWISE int packed_offset(const Spot& spot) const {
    const auto at = [&](int axis) { return origin_[axis] + spot[axis]; };
    return (at(slices) * size_[rows] + at(rows)) * size_[columns] + at(columns);
  }

  /// One phase: body(thread).
  template <class Body>
  PHASECAST_POINTWISE void each_thread(const Body& body) const {
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team_, team_threads), body);
    team_.team_barrier();
  }

  /// One phase: body(spot) over the tile and `Depth` cells around it.
  template <int Depth, class Body>
  PHASECAST_POINTWISE void each_cell(const Body& body) const {
    each_thread([&](int thread) { cells_of<Depth>(thread, body); });
  }

  /// One phase: body(spot) over the tile's owned cells.
  template <class Body>
  PHASECAST_POINTWISE void each_owned(const Body& body) const {
    each_thread([&](int thread) { owned_cells_of(thread, body); });
  }

  /// Runs body(spot, result) over the owned cells, and merges the threads' results, each a copy of
  /// `start`, into results[the team's number]. `parts` is shared memory.
  template <class Result, class Body>
  PHASECAST_POINTWISE void reduce(const Result& start, Vector<Result, team_threads>& parts, Result* results,
                                  const Body& body) const {
    each_thread([&](int thread) {
      Result own = start;
      owned_cells_of(thread, [&](const Spot& spot) { body(spot, own); });
      parts[thread] = own;
    });
    for (int half = team_threads / 2; half > 0; half /= 2) {
      each_thread([&](int thread) {
        if (thread < half) parts[thread].merge(parts[thread + half]);
        if (thread == 0 && half == 1) results[team_.league_rank()] = parts[0];
      });
    }
  }

 private:
  template <int Depth, class Body>
  PHASECAST_POINTWISE static void cells_of(unsigned thread, const Body& body) {
    constexpr unsigned count = cells(Depth), width = extent(columns, Depth), height = extent(rows, Depth);
    PHASECAST_DEVICE_UNROLL
    for (unsigned first = 0; first < count; first += team_threads) {
      const unsigned cell = first + thread;
      if (first + team_threads > count && cell >= count) break;
      body(Spot{static_cast<int>(cell / width / height) - Depth,
                static_cast<int>(cell / width % height) - margin(rows, Depth), static_cast<int>(cell % width) - Depth});
    }
  }

  template <class Body>
  PHASECAST_POINTWISE void owned_cells_of(int thread, const Body& body) const {
    cells_of<0>(thread, [&](const Spot& spot) {
      const auto inside = [&](int axis) { return origin_[axis] + spot[axis] < size_[axis]; };
      if (inside(slices) && inside(rows) && inside(columns)) body(spot);
    });
  }

  const Team& team_;
  Spot size_;
  Spot origin_;
  Offsets& offsets_;
};

/// For kernels that read no neighbours, in 2D or 3D.
using FlatTile = Tile<16, 1, 64>;

}  // namespace phasecast::device
