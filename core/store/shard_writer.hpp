#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "core/analysis/structure_factor.hpp"
#include "core/config/simulation.hpp"
#include "core/json.hpp"
#include "core/store/collective_file.hpp"
#include "core/store/disk_space.hpp"
#include "core/store/frame_exchange.hpp"
#include "core/store/shard.hpp"

namespace phasecast {

/// The bytes that one frame adds to a shard without compression.
Index frame_bytes(const SimulationConfig& config);

/// Writes one shard under a unique temporary name, with each frame's diagnostics. Every member is collective.
class ShardWriter {
 public:
  ShardWriter(const Communicator& world, const SimulationConfig& config, const Block& owned,
              const std::filesystem::path& folder, std::size_t expected_frames);

  std::size_t frames() const { return frames_; }

  void append(double time, std::span<const float> owned_cells /* [field][x][y][z] */);

  /// Appends the first `count` frames of a shard on the same grid, and checks them on the way.
  void copy(const std::filesystem::path& source, std::size_t count);

  void write_state(const SolverState& state);
  void write_final_state(std::span<const double> owned_cells);

  /// Completes the file, with the root's `provenance` ("origin", "counts"...), and returns it for publishing.
  std::filesystem::path close(const Json& provenance);

 private:
  FrameRecord examine(double time, std::span<const float> frame);
  void write_held_frames();
  void write_batch(std::size_t count, std::span<const float> frame, const FrameRecord& record);

  template <class T>
  void write_arrays(const char* name, std::span<const T> values);

  const Communicator& world_;
  SimulationConfig config_;
  Block owned_;
  std::filesystem::path path_;
  DiskSpace space_;
  FrameExchange exchange_;
  CollectiveFile file_;
  std::optional<Spectrum> spectrum_;  ///< Only on ranks that have taken a frame.
  std::size_t frames_ = 0;
  std::vector<double> held_times_;
  std::vector<FrameRecord> records_;  ///< Not yet written.
};

}  // namespace phasecast
