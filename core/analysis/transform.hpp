#pragma once

#include <array>
#include <memory>
#include <new>
#include <span>
#include <vector>

#include "core/geometry.hpp"

namespace phasecast {

/// What one index along an axis of the coefficients stands for.
struct AxisMode {
  double periods = 0;  ///< Across the box; a multiple of 1/2 between walls.
  double modes = 0;    ///< How many of the axis's modes it counts as; 0 for padding.
  double scale = 0;    ///< Turns its square into its share of the field's sum of squares.
};

/// Expands a field in waves along each axis, as real coefficients.
class Transform {
 public:
  virtual ~Transform() = default;

  /// The coefficients of `field` less `offset`, as [x][y][z] over `axes`. They last until the next call.
  virtual const float* apply(std::span<const float> field, float offset) = 0;

  std::array<std::vector<AxisMode>, 3> axes{{{{0, 1, 1}}, {{0, 1, 1}}, {{0, 1, 1}}}};
};

/// Whether the grid is periodic with an even last axis.
bool can_pair_cells(const Grid& grid);

/// Through FFTW: the faster if cells can be paired and the sizes have only small prime factors.
std::unique_ptr<Transform> make_fast_transform(const Grid& grid);

/// By matrix products, at a cost per cell that grows with the sizes but not with their factors.
std::unique_ptr<Transform> make_matrix_transform(const Grid& grid);

/// Zeroed floats that start on a cache line.
class AlignedFloats {
 public:
  explicit AlignedFloats(Index count) : data_(new (alignment) float[count]()) {}
  float* data() const { return data_.get(); }

 private:
  static constexpr std::align_val_t alignment{64};
  struct Free {
    void operator()(float* data) const { operator delete[](data, alignment); }
  };
  std::unique_ptr<float, Free> data_;
};

}  // namespace phasecast
