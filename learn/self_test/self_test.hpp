#pragma once

#include "learn/train/choose_device.hpp"
#include "learn/train/team.hpp"

namespace phasecast::learn {

struct SelfTestOptions {
  int batch = 16;  ///< Per rank.
  int size = 128;
  int updates = 28;
  double timeout_seconds = 300;
};

/// Checks the ranks' sums, gradients and weights, and prints how training scales. Throws if a check fails. Collective.
void self_test(const Communicator& world, const DeviceWish& wish, const SelfTestOptions& options);

/// Whether the team's reducer gives exact sums of whole numbers, and the first rank's values where it should.
/// Collective.
bool exchanges_exactly(Team& team);

}  // namespace phasecast::learn
