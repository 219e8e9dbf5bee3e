#pragma once

#include "core/config/setting.hpp"
#include "learn/train/device.hpp"

namespace phasecast::learn {

/// Where and how to train. It is no part of a model's identity.
struct DeviceWish {
  enum class Place { automatic, cpu, gpu };
  enum class Precision { mixed, float32 };  ///< On a GPU.

  Place place = Place::automatic;
  Precision precision = Precision::mixed;
};

/// From the keys `device` and `precision`, or else from PHASECAST_DEVICE and PHASECAST_PRECISION in the environment.
/// Collective.
DeviceWish read_device_wish(const Communicator& world, const Setting& settings);

/// GPUs for all ranks or for none. Collective.
std::unique_ptr<Device> choose_device(const Communicator& world, const DeviceWish& wish);

}  // namespace phasecast::learn
