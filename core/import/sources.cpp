#include "core/import/sources.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "core/import/compositions.hpp"
#include "core/import/frame_order.hpp"
#include "core/room.hpp"

namespace phasecast::importing {
namespace {

namespace fs = std::filesystem;

constexpr Index most_trajectories = 100'000;
constexpr double bytes_per_value = 20, bytes_per_cell = 24;  // A frame's copies, and its spectrum.

}  // namespace

std::string Trajectory::name() const {
  if (files.size() > 1) return fmt::format("{} to {}", files.front().string(), files.back().filename().string());
  return number ? fmt::format("{}[{}]", files.front().string(), *number) : files.front().string();
}

Sources::Sources(const Request& request, const Physics& physics) : request_(request), physics_(physics) {
  std::vector<std::vector<fs::path>> series;  // With one frame to a file, each folder holds a trajectory.
  std::map<fs::path, std::size_t> series_in;
  for (const fs::path& file : request.files) {
    if (open(file).has(time_axis)) {
      add_file(file);
    } else {
      const auto [entry, added] = series_in.emplace(file.parent_path().lexically_normal(), series.size());
      (added ? series.emplace_back() : series[entry->second]).push_back(file);
    }
  }
  for (std::vector<fs::path>& files : series) add_series(std::move(files));
}

Frames& Sources::open(const fs::path& file) {
  if (frames_ && file == open_file_) return *frames_;
  frames_.reset();  // Frees its scratch file first.
  Frames frames(file, request_, physics_.rescaling());
  const int fields = physics_.model().fields();
  if (const Index found = frames.extent(field_axis); found != fields && found != fields + 1) {
    throw InputError(fmt::format("{} has {} field(s), but a {} alloy needs {}, or all {} fractions; check --axes",
                                 file.string(), found, physics_.model().kind(), fields, fields + 1));
  }
  if (grid_size_.empty()) {
    config_ = physics_.config(frames.grid_size(), file);
    grid_size_ = frames.grid_size();
    const double bytes = static_cast<double>(config_.grid.cells()) * (bytes_per_cell + (fields + 1) * bytes_per_value);
    require_memory(bytes, fmt::format("{}: a frame of {} cells", file.string(), fmt::join(grid_size_, " x ")),
                   "import it on a larger machine");
  } else if (frames.grid_size() != grid_size_) {
    throw InputError(fmt::format("{} has {} cells, but {} has {}; a data set has one grid, so import them apart",
                                 file.string(), fmt::join(frames.grid_size(), " x "), request_.files.front().string(),
                                 fmt::join(grid_size_, " x ")));
  }
  open_file_ = file;
  return frames_.emplace(std::move(frames));
}

void Sources::add_file(const fs::path& file) {
  const Frames& frames = open(file);
  const Index count = frames.extent(trajectory_axis);
  if (count > most_trajectories - std::ssize(trajectories_)) {
    throw InputError(fmt::format("{}: an import takes at most {} trajectories", file.string(), most_trajectories));
  }
  const auto times = std::make_shared<const Times>(read_times(request_, {file}, frames.extent(time_axis)));
  for (Index number = 0; number < count; ++number) {
    trajectories_.push_back({{file}, count > 1 ? std::optional(number) : std::nullopt, times});
  }
  if (!frames.scattered()) return;
  const auto values = static_cast<double>(frames.extent(field_axis) * config_.grid.cells());
  scratch_bytes_ =
      std::max(scratch_bytes_, sizeof(float) * values * static_cast<double>(count * frames.extent(time_axis)));
}

void Sources::add_series(std::vector<fs::path> files) {
  if (files.size() == 1) {
    throw InputError(
        fmt::format("{} is a single frame, since --axes does not name time. Give a file for each frame, "
                    "with each trajectory in a folder of its own",
                    files.front().string()));
  }
  files = in_frame_order(files, request_.interval.has_value());
  auto times = std::make_shared<const Times>(read_times(request_, files, std::ssize(files)));
  trajectories_.push_back({std::move(files), std::nullopt, std::move(times)});
}

void Sources::read(const Trajectory& trajectory, std::size_t time, const fs::path& scratch, Frame& frame) {
  const bool series = trajectory.files.size() > 1;
  const fs::path& file = trajectory.files[series ? time : 0];
  Frames& frames = open(file);
  frame.size = config_.grid.size;
  frame.fields = config_.model.fields();
  frame.values.resize(frames.extent(field_axis) * config_.grid.cells());
  frames.read(trajectory.number.value_or(0), series ? 0 : static_cast<Index>(time), frame.values, scratch);
  if (const auto fault = find_fault(config_, physics_.rescaling(), frame.values)) {
    throw InputError(fmt::format("{}: in frame {}, at t = {}, {}", series ? file.string() : trajectory.name(), time,
                                 trajectory.times->values[time], *fault));
  }
  frame.values.resize(frame.fields * config_.grid.cells());
}

}  // namespace phasecast::importing
