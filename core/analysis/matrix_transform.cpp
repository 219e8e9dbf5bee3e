// Each wave is even or odd about the middle of its axis, so it needs only the sums or the differences
// of mirrored cells. That halves the products.

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "core/analysis/transform.hpp"
#include "core/physics/pointwise.hpp"

namespace phasecast {
namespace {

// A tile of lines by waves is summed in registers, of which AVX-512 has four times as much room as AVX2.
#ifdef __AVX512F__
constexpr Index tile_lines = 16;
#else
constexpr Index tile_lines = 4;
#endif
constexpr Index tile_waves = 16;

Index round_up(Index count, Index multiple) { return (count + multiple - 1) / multiple * multiple; }

void multiply_tile(const float* folded, const float* waves, Index depth, float* out, Index stride, Index lines) {
  float sums[tile_lines][tile_waves] = {};
  for (Index cell = 0; cell < depth; ++cell) {
#pragma GCC unroll 16
    for (Index line = 0; line < tile_lines; ++line) {
#pragma omp simd
      for (Index wave = 0; wave < tile_waves; ++wave) {
        sums[line][wave] =
            multiply_add(folded[cell * tile_lines + line], waves[cell * tile_waves + wave], sums[line][wave]);
      }
    }
  }
  for (Index line = 0; line < lines; ++line) std::copy_n(sums[line], tile_waves, out + line * stride);
}

class Axis {
 public:
  Axis(Index size, Boundary boundary)
      : size_(size),
        half_((size + 1) / 2),
        odd_start_(round_up(half_, tile_waves)),
        modes_(odd_start_ + round_up(size / 2, tile_waves)),
        waves_(coefficients() * half_),
        folded_(2 * half_ * tile_lines) {
    for (Index m = 0; m < half_; ++m) add_wave(m, static_cast<double>(m), 0);
    for (Index m = 1; m <= size / 2; ++m) {
      const bool periodic = boundary == Boundary::periodic;
      add_wave(odd_start_ + m - 1, static_cast<double>(m) - (periodic ? 0 : 0.5), periodic ? 0.25 : 0);
    }
  }

  Index size() const { return size_; }
  Index coefficients() const { return std::ssize(modes_); }
  const std::vector<AxisMode>& modes() const { return modes_; }

  /// Turns [cell][line] into [line][coefficient], so that doing every axis in turn restores their order.
  void apply(const float* in, Index lines, float offset, float* out) {
    for (Index first = 0; first < lines; first += tile_lines) {
      const Index count = std::min(tile_lines, lines - first);
      fold(in + first, lines, count, offset);
      for (Index wave = 0; wave < coefficients(); wave += tile_waves) {
        const float* folded = folded_.data() + (wave < odd_start_ ? 0 : half_ * tile_lines);
        multiply_tile(folded, waves_.data() + wave * half_, half_, out + first * coefficients() + wave, coefficients(),
                      count);
      }
    }
  }

 private:
  // `lag` is in periods: a quarter turns the cosine into a sine.
  void add_wave(Index index, double periods, double lag) {
    const auto size = static_cast<double>(size_);
    modes_[index] = {periods, 1, (periods == 0 || 2 * periods == size ? 1 : 2) / size};
    float* column = waves_.data() + index / tile_waves * tile_waves * half_ + index % tile_waves;
    for (Index cell = 0; cell < half_; ++cell) {
      const double value = std::cos(2 * std::numbers::pi * (periods * (static_cast<double>(cell) + 0.5) / size - lag));
      column[cell * tile_waves] = static_cast<float>(2 * cell + 1 == size_ ? value / 2 : value);  // Its own mirror.
    }
  }

  void fold(const float* in, Index stride, Index count, float offset) {
    for (Index cell = 0; cell < half_; ++cell) {
      const float *near = in + cell * stride, *far = in + (size_ - 1 - cell) * stride;
      float *sums = folded_.data() + cell * tile_lines, *differences = sums + half_ * tile_lines;
#pragma omp simd
      for (Index line = 0; line < count; ++line) {
        sums[line] = (near[line] - offset) + (far[line] - offset);
        differences[line] = near[line] - far[line];
      }
    }
  }

  Index size_;
  Index half_;
  Index odd_start_;
  std::vector<AxisMode> modes_;  ///< Even waves, then odd ones, each padded to whole tiles.
  AlignedFloats waves_;          ///< [tile][cell][wave]
  AlignedFloats folded_;         ///< [sums, differences][cell][line]
};

class MatrixTransform final : public Transform {
 public:
  explicit MatrixTransform(const Grid& grid) {
    Index coefficients = 1;
    for (int axis = 0; axis < grid.dimensions; ++axis) {
      axes[axis] = passes_.emplace_back(grid.size[axis], grid.boundary[axis]).modes();
      coefficients *= passes_.back().coefficients();
    }
    buffers_.emplace_back(coefficients);
    buffers_.emplace_back(coefficients);
  }

  const float* apply(std::span<const float> field, float offset) override {
    const float* in = field.data();
    Index values = std::ssize(field);
    for (Axis& pass : passes_) {
      const Index lines = values / pass.size();
      pass.apply(in, lines, std::exchange(offset, 0.0F), buffers_[0].data());
      in = buffers_[0].data();
      values = lines * pass.coefficients();
      std::swap(buffers_[0], buffers_[1]);
    }
    return in;
  }

 private:
  std::vector<Axis> passes_;
  std::vector<AlignedFloats> buffers_;
};

}  // namespace

std::unique_ptr<Transform> make_matrix_transform(const Grid& grid) { return std::make_unique<MatrixTransform>(grid); }

}  // namespace phasecast
