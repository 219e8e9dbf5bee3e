#pragma once

#include <filesystem>
#include <string_view>

#include "core/config/setting.hpp"

namespace phasecast::learn {

/// Whether this names a model that is installed with the program: "binary" or "ternary".
bool is_shipped(std::string_view name);

/// The file of a shipped model, or else the path itself.
std::filesystem::path find_model(const std::string& name_or_path);
std::filesystem::path find_model(const Setting& name_or_path);

}  // namespace phasecast::learn
