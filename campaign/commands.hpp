#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace phasecast::campaign {

struct Options {
  std::filesystem::path file;
  std::vector<std::string> assignments;
  std::filesystem::path out;  ///< `plan` does without.
  int cores = 0;              ///< All that are available if 0.
  bool list = false;
};

/// Prints what a run would do. It writes nothing.
void plan(const Options& options);

/// Runs what is missing, then reports. If tasks failed, it throws after writing the report.
void run(const Options& options);

/// Writes the tables and the report from whatever is finished.
void report(const Options& options);

/// Runs one task of the stage `summarise`.
void summarise(const std::filesystem::path& job, const std::filesystem::path& out);

}  // namespace phasecast::campaign
