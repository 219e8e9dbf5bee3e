#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "core/config/simulation.hpp"
#include "core/store/shard.hpp"
#include "core/task_lock.hpp"

namespace phasecast {

/// The shard already at `out`, if any. Refuses whatever else is there.
std::optional<Shard> existing_shard(const std::filesystem::path& out);

/// What to tell a user whose output is taken.
inline constexpr const char* output_remedy = "Choose another output, or delete that file";

/// Refuses frames too large for HDF5 and MPI, and `frames` more of them than the disk of `out` holds.
void require_room(const std::filesystem::path& out, const SimulationConfig& config, std::size_t frames);

/// The place where a shard is made: the lock on its name, and the folder OUT.work. One rank holds it.
class Workplace {
 public:
  explicit Workplace(const std::filesystem::path& out);

  /// Empties the folder of all but the kept files, and removes it if there are none.
  ~Workplace();
  Workplace(const Workplace&) = delete;
  Workplace& operator=(const Workplace&) = delete;

  static std::filesystem::path folder(const std::filesystem::path& out) { return out.string() + ".work"; }
  static std::filesystem::path checkpoint(const std::filesystem::path& out) { return folder(out) / "checkpoint"; }

  /// Whether a run is under way, was killed, or has left a checkpoint.
  static bool in_use(const std::filesystem::path& out);

  /// Says which files of the folder are worth keeping, and removes the others. Until then all are kept.
  void keep_only(std::vector<std::filesystem::path> files);

  void keep_all() { kept_.reset(); }

  /// Gives a finished shard, and its XDMF file, their names.
  void publish(const std::filesystem::path& finished);

 private:
  void sweep() const;

  std::filesystem::path out_;
  TaskLock lock_;
  std::optional<std::vector<std::filesystem::path>> kept_;
};

}  // namespace phasecast
