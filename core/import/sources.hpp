#pragma once

#include <memory>
#include <optional>

#include "core/import/frames.hpp"
#include "core/import/times.hpp"

namespace phasecast::importing {

struct Trajectory {
  std::vector<std::filesystem::path> files;  ///< One, or one for each frame.
  std::optional<Index> number;               ///< Within a file that has several.
  std::shared_ptr<const Times> times;

  /// For messages.
  std::string name() const;
};

/// The trajectories in a request's files, all on one grid.
class Sources {
 public:
  /// Reads every file's header and times, and no frame. The arguments must outlive it.
  Sources(const Request& request, const Physics& physics);

  const std::vector<Trajectory>& trajectories() const { return trajectories_; }

  /// The physics and the grid.
  const SimulationConfig& config() const { return config_; }

  /// The disk space that `read` takes in its `scratch` folder.
  double scratch_bytes() const { return scratch_bytes_; }

  /// Refuses values that are not finite, or not compositions.
  void read(const Trajectory& trajectory, std::size_t time, const std::filesystem::path& scratch, Frame& frame);

 private:
  Frames& open(const std::filesystem::path& file);
  void add_file(const std::filesystem::path& file);
  void add_series(std::vector<std::filesystem::path> files);

  const Request& request_;
  const Physics& physics_;
  std::vector<Trajectory> trajectories_;
  SimulationConfig config_;
  Sizes grid_size_;
  double scratch_bytes_ = 0;
  std::filesystem::path open_file_;
  std::optional<Frames> frames_;
};

}  // namespace phasecast::importing
