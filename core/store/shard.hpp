#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/config/simulation.hpp"
#include "core/geometry.hpp"
#include "core/json.hpp"

namespace phasecast {

struct SolverState;

/// Reads one shard, without MPI. A missing, damaged or foreign file gives an InputError that names it.
/// Threads may share a Shard or open their own: HDF5's calls take turns.
class Shard {
 public:
  explicit Shard(const std::filesystem::path& file);

  const std::filesystem::path& path() const;
  const SimulationConfig& config() const;
  const Grid& grid() const { return config().grid; }
  int fields() const { return config().model.fields(); }
  const std::vector<double>& times() const;
  std::size_t frames() const { return times().size(); }

  /// The frame at this time, to rounding; otherwise an InputError that gives the nearest times.
  std::size_t frame_at(double time) const;

  /// A whole frame, checked against its checksum.
  Frame read(std::size_t frame) const;
  void read(std::size_t frame, std::span<float> values /* [field][x][y][z] */) const;

  /// One block of a frame, as [field][x][y][z]; of a simulation's last frame, in the solver's full precision.
  /// Whoever reads the block at the origin also checks the whole frame.
  std::vector<double> read_block(std::size_t frame, const Block& block) const;

  /// Identifies one frame's values, wherever the shard lies and however far it is later extended.
  std::string frame_digest(std::size_t frame) const;

  // One value per frame.
  std::vector<double> free_energy() const;
  std::vector<double> domain_size() const;  ///< Of component A, by the first moment.

  /// The resolved settings, as stored.
  const Json& configuration() const;

  /// What made it, beyond the settings. "kind" is "simulation", "forecast", "import", "diverged" and so on.
  const Json& origin() const;

  /// What making it took: steps, stages and so on.
  Json counts() const;

  std::string code_version() const;

  /// A block of the integrator's state, which simulations and checkpoints hold. Checked as by `read_block`.
  SolverState read_state(const Block& block) const;

 private:
  struct File;
  std::shared_ptr<const File> file_;
};

}  // namespace phasecast
