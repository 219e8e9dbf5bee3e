#pragma once

#include <span>
#include <vector>

#include "core/geometry.hpp"
#include "core/physics/model.hpp"
#include "learn/data/windows.hpp"
#include "learn/random.hpp"

namespace phasecast::learn {

/// What a leap network is trained on: a start, and the true frame after each of some leaps in a row.
struct Chain {
  Model physics;
  Grid grid;
  std::vector<double> times{};
  std::vector<Frame> frames{};

  bool operator==(const Chain& other) const;
};

/// The frames of a chain from the window's start: up to `unroll` leaps of about one length. That is the network's
/// interval half the time, and otherwise spread evenly in its logarithm over the leaps that `times` allow.
std::vector<std::size_t> draw_chain(std::span<const double> times, const Window& window, const NetworkSettings& network,
                                    int unroll, Random& random);

/// Applies one random symmetry of the grid and the physics to all frames.
void augment(Chain& chain, Random& random);

}  // namespace phasecast::learn
