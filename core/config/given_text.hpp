#pragma once

#include "core/config/setting.hpp"

namespace phasecast {

/// Text from a `source` such as an option or a variable, as a setting's node, without passing it through YAML.
inline Setting::NodePointer given_text(const std::string& source, const std::string& text) {
  const auto origin = std::make_shared<const Setting::Origin>(source, ".");
  return std::make_shared<const Setting::Node>(
      Setting::Node{.kind = Setting::Kind::scalar, .text = text, .origin = origin});
}

}  // namespace phasecast
