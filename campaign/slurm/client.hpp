#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

// SLURM's commands. Each function makes one call, and throws an Error with SLURM's words if that fails.

namespace phasecast::campaign::slurm {

bool installed();

/// Seconds, from any of SLURM's forms of a time limit: M, M:S, H:M:S, D-H, D-H:M and D-H:M:S.
std::optional<int> parse_time(const std::string& text);

struct Partition {
  int cores_per_node = 0;  ///< Of its smallest node.
  std::optional<int> most_seconds;
};

/// The default partition if `name` is empty.
Partition describe_partition(const std::string& name);

/// An element of a job array that is waiting, running or winding up.
struct Job {
  std::string name;
  std::string array;  ///< The array's job ID.
  std::size_t element = 0;
  std::string state;  ///< "PENDING", "RUNNING", "COMPLETING", ...
  unsigned user = 0;
  std::string reason{};  ///< Why it waits, in SLURM's words.

  /// Whether it asks for what the cluster does not give, so that waiting will not help.
  bool stuck() const;

  std::string id() const { return array + "_" + std::to_string(element); }
};

std::vector<Job> jobs_of(const std::set<unsigned>& users);

/// Submits a script to run once `after` have ended in any way, and returns its job ID.
std::string submit_script(const std::filesystem::path& script, const std::string& name,
                          const std::set<std::string>& after);

/// Runs scancel with these options on arrays or their elements. It never throws: only the queue tells whether it
/// worked.
void signal_arrays(const std::set<std::string>& arrays, const std::vector<std::string>& options = {});

}  // namespace phasecast::campaign::slurm
