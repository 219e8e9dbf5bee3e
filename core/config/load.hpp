#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/config/setting.hpp"

namespace phasecast {

/// Parses YAML (and so JSON). `source` names it in messages; relative paths start from `folder`.
Setting parse_settings(const std::string& text, const std::string& source, const std::filesystem::path& folder = ".");

/// Applies command-line assignments such as "time.end=900", in order.
Setting apply_overrides(Setting settings, const std::vector<std::string>& assignments);

/// Reads a YAML file and applies `assignments` to it.
Setting load_settings(const std::filesystem::path& file, const std::vector<std::string>& assignments = {});

}  // namespace phasecast
