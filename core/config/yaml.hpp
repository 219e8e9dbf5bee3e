#pragma once

#include <string>

#include "core/config/setting.hpp"

namespace phasecast {

inline constexpr int most_setting_depth = 32;

/// Where YAML comes from. Only a file has line numbers, and keys "x-..." at its top that just hold anchors.
enum class YamlSource { file, option };

/// One YAML document, with its merges made. Throws an InputError that names the line.
Setting parse_yaml(const std::string& text, Setting::Origin origin, YamlSource source);

}  // namespace phasecast
