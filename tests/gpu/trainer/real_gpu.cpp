#include "learn/train/choose_device.hpp"
#include "tests/learn/tested_device.hpp"
#include "tests/support/world.hpp"

namespace phasecast::learn {

std::unique_ptr<Device> tested_device(bool mixed) {
  using Precision = DeviceWish::Precision;
  return choose_device(test::world(), {DeviceWish::Place::gpu, mixed ? Precision::mixed : Precision::float32});
}

}  // namespace phasecast::learn
