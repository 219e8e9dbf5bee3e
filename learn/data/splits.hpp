#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "core/config/setting.hpp"

namespace phasecast::learn {

using Paths = std::vector<std::filesystem::path>;

/// The shards that one path, or a list of them, names. A folder that holds train, valid and test folders gives
/// only those of `split`, so that naming a whole data set leaks nothing. Refuses a path that gives none.
Paths find_split(const Setting& paths, std::string_view split);

/// The shards in the valid folders under one path, or a list of them; perhaps none.
Paths find_validation(const Setting& paths);

}  // namespace phasecast::learn
