#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace phasecast {

/// 32 hexadecimal digits that identify these bytes on every machine and in every release (XXH3-128).
std::string digest(std::string_view bytes);

/// The digest of a file's bytes, read piece by piece. Throws an InputError naming the file.
std::string file_digest(const std::filesystem::path& file);

}  // namespace phasecast
