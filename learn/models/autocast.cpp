#include "learn/models/autocast.hpp"

#include <ATen/autocast_mode.h>

namespace phasecast::learn {

Autocast::Autocast(c10::DeviceType device, bool enabled) : device_(device) {
  // A cached copy of a weight would outlive its update, and be missing from a recording.
  at::autocast::set_autocast_cache_enabled(false);
  at::autocast::set_autocast_dtype(device, at::kBFloat16);
  at::autocast::set_autocast_enabled(device, enabled);
}

Autocast::~Autocast() { at::autocast::set_autocast_enabled(device_, false); }

}  // namespace phasecast::learn
