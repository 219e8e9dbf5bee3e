#pragma once

#include <filesystem>
#include <vector>

namespace phasecast::importing {

/// Two or more files of one frame each, by the number at which their names part: a shell puts c_10 before c_2.
/// Refuses names that leave the order in doubt, and with `even_steps` a gap in the numbers.
std::vector<std::filesystem::path> in_frame_order(const std::vector<std::filesystem::path>& files, bool even_steps);

}  // namespace phasecast::importing
