#pragma once

#include "core/geometry.hpp"

// How an axis goes on beyond its ends: repeated, or mirrored in its walls.
namespace phasecast {

inline Index period_of(Index size, bool periodic) { return periodic ? size : 2 * size; }

/// The cell of an axis of `size` that index `ghost` stands for. Mirrors repeat, so any depth works.
inline Index image_of(Index ghost, Index size, bool periodic) {
  const Index period = period_of(size, periodic), phase = (ghost % period + period) % period;
  return phase < size ? phase : period - 1 - phase;
}

}  // namespace phasecast
