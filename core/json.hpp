#pragma once

#include <nlohmann/json_fwd.hpp>

namespace phasecast {

/// Resolved settings and small records. Keys are sorted, so equal values print as equal text.
using Json = nlohmann::json;

}  // namespace phasecast
