#pragma once

#include <c10/core/DeviceType.h>

namespace phasecast::learn {

/// While it lives, and if `enabled`, this thread's convolutions on that type of device run in bf16. It does not nest.
class Autocast {
 public:
  Autocast(c10::DeviceType device, bool enabled);
  ~Autocast();
  Autocast(const Autocast&) = delete;
  Autocast& operator=(const Autocast&) = delete;

 private:
  c10::DeviceType device_;
};

}  // namespace phasecast::learn
