#pragma once

#include <filesystem>
#include <vector>

#include "core/geometry.hpp"
#include "core/store/array_file.hpp"

namespace phasecast {

/// Whether a file starts as NumPy's do.
bool is_npy(const std::filesystem::path& file);

/// Reads the header of an .npy file of float32 or float64, in either byte order and either axis order.
BinaryLayout read_npy_header(const std::filesystem::path& file, bool allow_integers = false);

/// A field in an .npy file. Its shape is [field, x, y(, z)], or [x, y(, z)] if there is one field.
/// Faults give an InputError naming the file.
class NpyField {
 public:
  /// Reads the header. With one field, a shape [1, x, y] is a 2D grid.
  NpyField(const std::filesystem::path& file, int fields);

  int dimensions() const { return dimensions_; }
  const Extents& size() const { return size_; }

  /// Refuses a file of another size than this grid's.
  void expect(const Grid& grid) const;

  /// One block as [field][x][y][z], reading no other part of the file. Refuses values that are not finite.
  std::vector<double> read(const Block& block) const;

 private:
  std::filesystem::path file_;
  BinaryLayout layout_;  ///< Its shape has all four axes.
  int dimensions_ = 0;
  Extents size_{1, 1, 1};
};

}  // namespace phasecast
