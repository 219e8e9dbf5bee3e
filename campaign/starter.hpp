#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace phasecast::campaign {

/// "campaign", "simulation" and the other kinds of file that have a schema.
std::vector<std::string> file_kinds();

std::string schema_of(const std::string& file_kind);

/// Writes a commented campaign, and beside it the schema that it names. It never replaces a campaign.
void write_starter(const std::filesystem::path& file);

}  // namespace phasecast::campaign
