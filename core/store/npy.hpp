#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/geometry.hpp"

namespace phasecast {

/// A field in NumPy's .npy format: float32 or float64, in either byte order and either axis order.
/// Its shape is [field, x, y(, z)], or [x, y(, z)] if there is one field. Faults give an InputError naming the file.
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
  [[noreturn]] void fail(const std::string& cause) const;
  void read_shape(std::vector<Index> shape);

  std::filesystem::path file_;
  int fields_;
  int dimensions_ = 0;
  Extents size_{1, 1, 1};
  Index data_start_ = 0;
  Index value_bytes_ = 0;
  bool swapped_ = false;
  bool fortran_order_ = false;
};

}  // namespace phasecast
