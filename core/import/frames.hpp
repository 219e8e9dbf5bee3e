#pragma once

#include <array>
#include <memory>
#include <span>

#include "core/import/physics.hpp"
#include "core/import/request.hpp"

namespace phasecast::importing {

/// What an axis of an array stands for, in a shard's order. The first two number the frames.
enum Axis : int { trajectory_axis, time_axis, field_axis, x_axis, y_axis, z_axis };
inline const std::vector<std::string_view> axis_names{"trajectory", "time", "field", "x", "y", "z"};

/// The frames in one file, whatever its format and the order of its axes.
class Frames {
 public:
  /// Reads only the file's header.
  Frames(const std::filesystem::path& file, const Request& request, const Rescaling& rescaling);

  bool has(Axis axis) const;

  /// 1 if there is no such axis.
  Index extent(Axis axis) const;

  /// Along x, y and perhaps z.
  Sizes grid_size() const;

  /// Whether each frame is spread over the whole file, as in Fortran order with time first.
  bool scattered() const;

  /// One frame as [field][x][y][z]. The first call copies scattered frames, each into one piece, to a file with no name
  /// in `scratch`.
  void read(Index trajectory, Index time, std::span<float> values, const std::filesystem::path& scratch);

 private:
  Sizes stored_shape() const { return arrays_.front()->as_stored(arrays_.front()->shape()); }
  void read_box(ArrayFile& array, const Box& box);
  std::unique_ptr<ArrayFile> gathered(ArrayFile& array, const std::vector<int>& order,
                                      const std::filesystem::path& scratch);
  void gather(const std::filesystem::path& scratch);

  std::vector<std::unique_ptr<ArrayFile>> arrays_;  ///< One, or one for each field.
  std::vector<Axis> axes_;                          ///< In the file's order.
  Rescaling rescaling_;
  bool quiet_;
  std::vector<double> read_values_;
  std::vector<float> values_;
};

}  // namespace phasecast::importing
