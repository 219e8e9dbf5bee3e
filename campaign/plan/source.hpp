#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "core/config/setting.hpp"

namespace phasecast::campaign {

/// A campaign file with its assignments and the simulation files that it names, read once. Queued jobs and the
/// report work from this, whatever is edited meanwhile.
struct Source {
  std::string working_folder;
  std::string file;
  std::vector<std::string> assignments;
  std::map<std::string, std::string> texts;  ///< Of `file`, and of each data set's simulation file under its key.

  /// Reads the files whose texts it lacks.
  Setting settings();

  /// For the report.
  std::string quoted() const;
};

/// Refuses a --set of a key that a sweep would then replace.
void refuse_swept_assignments(const Setting& campaign, const std::vector<std::string>& assignments);

/// A source that has yet to read its files.
Source name_source(const std::filesystem::path& file, const std::vector<std::string>& assignments);

void save_source(const Source& source, const std::filesystem::path& file);
Source restore_source(const std::filesystem::path& file);

}  // namespace phasecast::campaign
