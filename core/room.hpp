#pragma once

// Refusals of work that cannot fit memory or disk. Each takes the least that the work needs, so that none is refused
// that would fit.

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace phasecast {

struct MemoryLimit {
  double bytes = 0;
  std::string source;       ///< To come before the amount: "this machine has".
  std::uint64_t group = 0;  ///< The same for the processes of one machine that share this limit.
};

/// The tightest of the machine's memory, the process's control groups, its SLURM job and `ulimit -v`.
/// `root` is where /proc and /sys are.
MemoryLimit memory_limit(const std::filesystem::path& root = "/");

/// Throws the InputError "WORK needs at least 3 GB of memory, but this machine has 2 GB; REMEDY".
void require_memory(double bytes, std::string_view work, std::string_view remedy,
                    const MemoryLimit& limit = memory_limit());

/// Refuses to begin `product`, a file or folder, if its file system has less than `bytes` free.
void require_space(const std::filesystem::path& product, double bytes);

/// As "840 MB" or "1.25 GB".
std::string format_bytes(double bytes);

}  // namespace phasecast
