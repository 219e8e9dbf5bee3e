#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "campaign/run/executor.hpp"

namespace phasecast::campaign {

struct Options {
  std::filesystem::path file;
  std::vector<std::string> assignments;
  std::filesystem::path out;  ///< `plan` does without.
  Allocation allocation;      ///< `run` takes all available cores if they are 0.
  std::filesystem::path site;
  std::vector<std::string> site_assignments;
  bool list = false;
  bool alloys = false;
  bool dry_run = false;
  bool json = false;
  bool warned = false;  ///< A job's time limit was near before it began.
};

/// Prints what a run would do. It writes nothing.
void plan(const Options& options);

/// Runs what is missing, then reports. If tasks failed, it throws after writing the report.
void run(const Options& options);

/// Gives SLURM what is missing, and the report. If nothing is missing, it reports at once.
void submit(const Options& options);

void status(const Options& options);
void cancel(const Options& options);

/// Does the work of one SLURM job; the file lists its array's tasks.
void job(const Options& options);

/// Writes the tables and the report from whatever is finished.
void report(const Options& options);

/// Runs one task of the stage `summarise`.
void summarise(const Setting& job, const std::filesystem::path& out);

}  // namespace phasecast::campaign
