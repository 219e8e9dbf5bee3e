#pragma once

#include "core/geometry.hpp"

// How an axis of a grid goes on beyond its ends: repeated, or mirrored in its walls.
namespace phasecast::learn {

inline Index period_of(Index cells, Boundary boundary) { return boundary == Boundary::periodic ? cells : 2 * cells; }

/// The cell that is seen at any position.
inline Index cell_seen_at(Index position, Index cells, Boundary boundary) {
  const Index period = period_of(cells, boundary), phase = (position % period + period) % period;
  return phase < cells ? phase : period - 1 - phase;
}

}  // namespace phasecast::learn
