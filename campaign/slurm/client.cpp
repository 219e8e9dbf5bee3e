#include "campaign/slurm/client.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>
#include <sstream>

#include "campaign/run/process.hpp"
#include "core/error.hpp"

namespace phasecast::campaign::slurm {
namespace {

std::string call(const std::string& program, std::vector<std::string> arguments) {
  const std::optional<std::filesystem::path> path = find_program(program);
  if (!path) throw InputError(program + " is not on PATH. Use a cluster's login node, or else `phasecast run`");
  unset_variables({"SQUEUE_", "SCANCEL_", "SINFO_"});  // A user's filters would hide jobs.
  arguments.insert(arguments.begin(), *path);
  return output_of(arguments);
}

}  // namespace

bool installed() { return find_program("squeue").has_value(); }

std::optional<int> parse_time(const std::string& text) {
  constexpr std::size_t most_digits = 7;
  std::string separators, digits;
  std::vector<double> numbers;
  for (const char letter : text + ";") {
    if (std::isdigit(static_cast<unsigned char>(letter)) != 0) {
      digits += letter;
      continue;
    }
    if (digits.empty() || digits.size() > most_digits) return std::nullopt;
    numbers.push_back(std::stod(digits));
    digits.clear();
    separators += letter;
  }
  constexpr std::array<std::string_view, 6> forms{"-;", "-:;", "-::;", "::;", ";", ":;"};
  constexpr std::array<std::size_t, 6> first_units{0, 0, 0, 1, 2, 2};
  constexpr std::array<double, 4> units{86400, 3600, 60, 1};
  const std::size_t form = std::ranges::find(forms, separators) - forms.begin();
  if (form == forms.size()) return std::nullopt;
  double seconds = 0;
  for (std::size_t i = 0; i < numbers.size(); ++i) seconds += numbers[i] * units[first_units[form] + i];
  return seconds < 1e9 ? std::optional(static_cast<int>(seconds)) : std::nullopt;
}

Partition describe_partition(const std::string& name) {
  std::vector<std::string> arguments{"--noheader", "--exact", "--format=%P %c %l"};
  if (!name.empty()) arguments.push_back("--partition=" + name);
  std::istringstream lines(call("sinfo", arguments));
  Partition found;
  for (std::string partition, cores, time; lines >> partition >> cores >> time;) {
    if (name.empty() && !partition.ends_with('*')) continue;
    const int count = std::stoi(cores);
    if (count > 0 && (found.cores_per_node == 0 || count < found.cores_per_node)) found.cores_per_node = count;
    const std::optional<int> seconds = parse_time(time);
    if (seconds && (!found.most_seconds || *seconds < *found.most_seconds)) found.most_seconds = seconds;
  }
  if (found.cores_per_node > 0) return found;
  throw InputError(name.empty() ? "the cluster has no default partition; name one in a site profile"
                                : fmt::format("the cluster has no partition '{}'; see sinfo", name));
}

bool Job::stuck() const {
  constexpr std::array<std::string_view, 7> lasting{
      "PartitionTimeLimit", "PartitionNodeLimit", "PartitionConfig", "InvalidAccount",
      "InvalidQOS",         "BadConstraints",     "PerJob"};
  return state == "PENDING" &&
         std::ranges::any_of(lasting, [&](std::string_view part) { return reason.find(part) != std::string::npos; });
}

// Asking for job IDs would fail once a lone job had left the queue.
std::vector<Job> jobs_of(const std::set<unsigned>& users) {
  std::istringstream lines(call("squeue", {"--noheader", "--all", "--array", "--format=%F %K %T %U %j %r",
                                           fmt::format("--user={}", fmt::join(users, ","))}));
  std::vector<Job> jobs;
  for (std::string line, element; std::getline(lines, line);) {
    Job job;
    std::istringstream words(line);
    if (!(words >> job.array >> element >> job.state >> job.user >> job.name)) continue;
    std::getline(words >> std::ws, job.reason);                // Our own jobs' names have no spaces.
    job.element = std::strtoul(element.c_str(), nullptr, 10);  // A plain job has "N/A".
    jobs.push_back(std::move(job));
  }
  return jobs;
}

std::string submit_script(const std::filesystem::path& script, const std::string& name,
                          const std::set<std::string>& after) {
  // The script has the name too, but SBATCH_JOB_NAME would override that.
  std::vector<std::string> arguments{"--parsable", "--job-name=" + name};
  if (!after.empty()) arguments.push_back(fmt::format("--dependency=afterany:{}", fmt::join(after, ":")));
  arguments.push_back(script);
  std::istringstream lines(call("sbatch", arguments));
  std::string last;
  for (std::string line; std::getline(lines, line);) last = line.substr(0, line.find(';'));
  return last;
}

void signal_arrays(const std::set<std::string>& arrays, const std::vector<std::string>& options) {
  if (arrays.empty()) return;
  std::vector<std::string> arguments{"--quiet"};
  arguments.insert(arguments.end(), options.begin(), options.end());
  arguments.insert(arguments.end(), arrays.begin(), arrays.end());
  try {
    call("scancel", arguments);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it also fails if an array has no job in the given state.
  }
}

}  // namespace phasecast::campaign::slurm
