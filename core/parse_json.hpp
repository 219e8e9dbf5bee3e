#pragma once

#include <string_view>

#include "core/json.hpp"

namespace phasecast {

/// Parses JSON from a file that anyone may have written. It also refuses nesting so deep that copying or printing the
/// value would overflow the stack. Its exceptions do not name the file.
Json parse_json(std::string_view text);

}  // namespace phasecast
