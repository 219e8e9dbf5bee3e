#pragma once

// A build folder and an installation are laid out alike, and the programs find both from their own place.

#include <filesystem>
#include <string_view>

namespace phasecast {

/// The folder that holds bin/ and share/.
std::filesystem::path installation_folder();

/// Another of PhaseCast's programs. It may not have been built.
std::filesystem::path sibling_program(std::string_view name);

/// share/phasecast, which holds models/.
std::filesystem::path shipped_folder();

}  // namespace phasecast
