#pragma once

#include <filesystem>

#include "core/config/setting.hpp"

namespace phasecast::learn {

/// What a campaign does in place of training a model that exists: copies `file` to `out`, if it still has the `digest`
/// that was planned for.
void adopt_model(const Setting& section, const std::filesystem::path& out);

}  // namespace phasecast::learn
