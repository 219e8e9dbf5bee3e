#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "core/geometry.hpp"

namespace phasecast {

struct RenderRequest {
  std::filesystem::path shard;
  std::filesystem::path out;
  int every = 1;
  bool colour_blind = false;
  std::optional<std::string> axis;
  std::optional<Index> index;
};

/// Makes whichever of frame_N.png, contact_sheet.png and animation.gif are missing in `out`.
/// Refuses a folder whose pictures are of another shard or other options.
void render(const RenderRequest& request);

}  // namespace phasecast
