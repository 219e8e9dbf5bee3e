#pragma once

#include <filesystem>

#include "core/store/shard.hpp"

namespace phasecast {

/// Writes NAME.xdmf beside `published`, where `shard` is about to be, so that ParaView opens it.
/// It leaves alone a file of that name that PhaseCast did not write. `work` is for the temporary file.
void write_xdmf(const Shard& shard, const std::filesystem::path& published, const std::filesystem::path& work);

}  // namespace phasecast
