#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "core/config/simulation.hpp"
#include "core/mpi/communicator.hpp"
#include "core/solver_state.hpp"

namespace phasecast {

/// Keeps one simulation's frames and checkpoints, and makes its shard. Every member that is not const is
/// collective. Until `publish`, all lies in the folder OUT.work, and a kill loses only what followed the
/// last checkpoint.
class Recorder {
 public:
  /// Locks `out` and finds what earlier runs left. Refuses a shard or checkpoint of other settings, unless
  /// only time.end is now later. `start_digest` identifies the initial field if it came from a file.
  Recorder(const Communicator& world, const SimulationConfig& config, const Block& owned,
           const std::string& start_digest, const std::filesystem::path& out);
  ~Recorder();
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  /// Whether `out` already holds exactly this run. If so, call nothing else.
  bool complete() const;

  /// The state to go on from: a checkpoint's, or that of a finished shard with an earlier end.
  std::optional<SolverState> take_state();

  /// The frames held so far. The next is at config.schedule.times()[frames()].
  std::size_t frames() const;

  void append(std::span<const float> owned_cells /* [field][x][y][z] */);

  /// Makes `state` and every frame so far durable.
  void checkpoint(const SolverState& state);

  /// Gives the shard its name, once it has every frame. `final_fields` is this block at time.end.
  void publish(const SolverState& state, std::span<const double> final_fields);

  /// Keeps the frames so far in a shard that no data set takes in, drops the checkpoint, and returns the path.
  std::filesystem::path keep_diverged(const std::string& why);

 private:
  struct Run;
  std::unique_ptr<Run> run_;
};

}  // namespace phasecast
