#pragma once

// A fuzz target is one file that defines `seeds` and `read`. It links with fuzzer.cpp or with replay.cpp.

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace phasecast::fuzz {

/// The top of the source tree.
inline const std::filesystem::path project = PHASECAST_SOURCE;

/// Inputs made of the project's own files, which `read` must accept.
std::vector<std::string> seeds();

/// Gives an input to the readers, and uses the result as the program does. It may throw only an InputError.
void read(std::string_view input);

/// A folder for this process alone.
const std::filesystem::path& scratch();

/// Writes a file without waiting for the disk.
void put(const std::filesystem::path& file, std::string_view bytes);

/// Calls `read`. Aborts on any other exception than an InputError, and after ten seconds of CPU time.
void try_input(std::string_view input);

}  // namespace phasecast::fuzz
