#pragma once

#include "learn/train/device.hpp"

namespace phasecast::learn {

/// What device_test.cpp runs on: a GPU in tests/gpu, and otherwise the CPU in a GPU's role. Collective.
std::unique_ptr<Device> tested_device(bool mixed);

}  // namespace phasecast::learn
