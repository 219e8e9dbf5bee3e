#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/config/setting.hpp"

namespace phasecast {

/// Parses YAML (and so JSON). `source` names it in messages; relative paths start from `folder`.
Setting parse_settings(const std::string& text, const std::string& source, const std::filesystem::path& folder = ".");

/// Applies command-line assignments such as "time.end=900", in order. Relative paths start from `folder`.
Setting apply_overrides(Setting settings, const std::vector<std::string>& assignments,
                        const std::filesystem::path& folder = ".", const std::string& option = "--set");

/// The text of a file of settings, with plain spaces and line ends, and not in UTF-16. Refuses one too large to be
/// that.
std::string read_settings_text(const std::filesystem::path& file);

/// Reads a YAML file and applies `assignments` to it.
Setting load_settings(const std::filesystem::path& file, const std::vector<std::string>& assignments = {});

}  // namespace phasecast
