#include "core/room.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <vector>

#include "core/error.hpp"

namespace phasecast {
namespace {

namespace fs = std::filesystem;
using Limits = std::vector<MemoryLimit>;

/// Every group above ours limits it too. A container may have only the lower ones, mounted as the top.
void add_groups(const fs::path& top, const fs::path& own, const char* name, Limits& limits) {
  for (fs::path group = own.relative_path();; group = group.parent_path()) {
    const fs::path file = top / group / name;
    double bytes = 0;
    struct stat status{};
    if (std::ifstream(file) >> bytes && stat(file.c_str(), &status) == 0) {  // No limit is "max".
      limits.push_back({bytes, "its control group allows", status.st_ino});
    }
    if (group.empty()) return;
  }
}

/// Each line is NUMBER:CONTROLLERS:GROUP. Version 2 names no controllers.
void add_control_groups(const fs::path& root, Limits& limits) {
  std::ifstream lines(root / "proc/self/cgroup");
  for (std::string number, controllers, group;
       std::getline(lines, number, ':') && std::getline(lines, controllers, ':') && std::getline(lines, group);) {
    if (controllers.empty()) add_groups(root / "sys/fs/cgroup", group, "memory.max", limits);
    if (controllers == "memory") add_groups(root / "sys/fs/cgroup/memory", group, "memory.limit_in_bytes", limits);
  }
}

/// The largest in a variable's list such as "72(x2),36"; 0 if it is not set.
double largest_in(const char* variable) {
  const char* text = std::getenv(variable);
  std::istringstream items(text != nullptr ? text : "");
  double largest = 0;
  for (std::string item; std::getline(items, item, ',');)
    largest = std::max(largest, std::strtod(item.c_str(), nullptr));
  return largest;
}

/// The shell of salloc has the job's variables but is not on its nodes, and a job may inherit the other kind of limit
/// from the job that submitted it.
void add_job(Limits& limits) {
  const double mebibytes = std::max(largest_in("SLURM_MEM_PER_NODE"),
                                    largest_in("SLURM_MEM_PER_CPU") * largest_in("SLURM_JOB_CPUS_PER_NODE"));
  if (std::getenv("SLURMD_NODENAME") == nullptr || mebibytes <= 0) return;
  limits.push_back({mebibytes * 0x1p20, "a node of its SLURM job allows"});
}

}  // namespace

MemoryLimit memory_limit(const fs::path& root) {
  const double physical = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGE_SIZE));
  Limits limits{{physical, "this machine has"}};
  add_job(limits);
  add_control_groups(root, limits);
  if (rlimit own{}; getrlimit(RLIMIT_AS, &own) == 0) {
    limits.push_back({static_cast<double>(own.rlim_cur), "ulimit -v allows", ~static_cast<std::uint64_t>(getpid())});
  }
  return *std::ranges::min_element(limits, {}, &MemoryLimit::bytes);
}

void require_memory(double bytes, std::string_view work, std::string_view remedy, const MemoryLimit& limit) {
  if (bytes <= limit.bytes) return;
  throw InputError(fmt::format("{} needs at least {} of memory, but {} {}; {}", work, format_bytes(bytes), limit.source,
                               format_bytes(limit.bytes), remedy));
}

void require_space(const fs::path& product, double bytes) {
  std::error_code absent;
  fs::path place = fs::absolute(product);
  while (place.has_relative_path() && !fs::is_directory(place, absent)) place = place.parent_path();
  const fs::space_info space = fs::space(place);
  const auto available = static_cast<double>(space.available);
  // Some file systems report no capacity at all.
  if (space.capacity == 0 || available >= bytes) return;
  throw InputError(fmt::format("{} needs {} more, but its disk has {} free", product.string(), format_bytes(bytes),
                               format_bytes(available)));
}

std::string format_bytes(double bytes) {
  constexpr std::array units{"kB", "MB", "GB", "TB", "PB"};
  std::size_t unit = 0;
  double amount = bytes / 1000;
  for (; amount >= 999.5 && unit + 1 < units.size(); ++unit) amount /= 1000;
  return fmt::format("{:.3g} {}", amount, units[unit]);
}

}  // namespace phasecast
