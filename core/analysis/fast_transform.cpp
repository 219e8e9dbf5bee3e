#include <fftw3.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <mutex>
#include <numbers>

#include "core/analysis/transform.hpp"
#include "core/error.hpp"

namespace phasecast {
namespace {

std::mutex planner;  // Of FFTW's functions, only executing a plan is thread-safe.

class Plan {
 public:
  // Plans are estimated, since a measured one would round differently from run to run.
  template <class Make>
  explicit Plan(const Make& make) {
    const std::scoped_lock lock(planner);
    plan_ = make(FFTW_ESTIMATE);
    if (plan_ == nullptr) throw Error("FFTW cannot transform this grid");
  }

  ~Plan() {
    const std::scoped_lock lock(planner);
    fftwf_destroy_plan(plan_);
  }

  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  void execute() const { fftwf_execute(plan_); }

 private:
  fftwf_plan plan_;
};

std::array<int, 3> sizes_of(const Grid& grid) {
  return {static_cast<int>(grid.size[0]), static_cast<int>(grid.size[1]), static_cast<int>(grid.size[2])};
}

// A real wave stands for two Fourier modes, unless it is its own mirror image.
double mirrored(Index periods, Index size) { return periods == 0 || 2 * periods == size ? 1 : 2; }

/// Any sizes and boundaries, through FFTW's real-to-real transforms.
class RealTransform final : public Transform {
 public:
  explicit RealTransform(const Grid& grid)
      : values_(grid.cells()), plan_([&](unsigned flags) {
          std::array<fftwf_r2r_kind, 3> kinds{};
          std::ranges::transform(grid.boundary, kinds.begin(),
                                 [](Boundary kind) { return kind == Boundary::periodic ? FFTW_R2HC : FFTW_REDFT10; });
          return fftwf_plan_r2r(grid.dimensions, sizes_of(grid).data(), values_.data(), values_.data(), kinds.data(),
                                flags);
        }) {
    for (int axis = 0; axis < grid.dimensions; ++axis) {
      const Index size = grid.size[axis];
      const auto cells = static_cast<double>(size);
      axes[axis].clear();
      for (Index index = 0; index < size; ++index) {
        const Index periods = std::min(index, size - index);
        axes[axis].push_back(grid.boundary[axis] == Boundary::periodic
                                 ? AxisMode{static_cast<double>(periods), 1, mirrored(periods, size) / cells}
                                 : AxisMode{static_cast<double>(index) / 2, 1, (index == 0 ? 0.25 : 0.5) / cells});
      }
    }
  }

  const float* apply(std::span<const float> field, float offset) override {
    std::ranges::transform(field, values_.data(), [=](float value) { return value - offset; });
    plan_.execute();
    return values_.data();
  }

 private:
  AlignedFloats values_;
  Plan plan_;
};

/// Periodic grids with an even last axis. Pairs of cells go through a complex transform and are then told
/// apart, which is faster than FFTW's own real-to-complex transform: that vectorises only in part.
class PairedTransform final : public Transform {
 public:
  explicit PairedTransform(const Grid& grid)
      : row_(grid.size[grid.dimensions - 1]),
        rows_(grid.cells() / row_),
        inner_rows_(rows_ / grid.size[0]),
        stride_(row_ / 16 * 16 + (row_ % 16 < 8 ? 8 : 24)),  // An odd multiple of 8 spreads columns over the cache.
        values_(rows_ * stride_),
        paired_(rows_ * stride_),
        mirror_(stride_),
        cosines_(stride_),
        sines_(stride_),
        plan_([&](unsigned flags) {
          std::array pairs = sizes_of(grid), stored = pairs;
          pairs[grid.dimensions - 1] = static_cast<int>(row_ / 2);
          stored[grid.dimensions - 1] = static_cast<int>(stride_ / 2);
          return fftwf_plan_many_dft(grid.dimensions, pairs.data(), 1, reinterpret_cast<fftwf_complex*>(values_.data()),
                                     stored.data(), 1, 0, reinterpret_cast<fftwf_complex*>(paired_.data()),
                                     stored.data(), 1, 0, FFTW_FORWARD, flags | FFTW_DESTROY_INPUT);
        }) {
    for (int axis = 0; axis + 1 < grid.dimensions; ++axis) {
      const Index size = grid.size[axis];
      axes[axis].resize(size);
      for (Index index = 0; index < size; ++index) {
        axes[axis][index] = {static_cast<double>(std::min(index, size - index)), 1, 1 / static_cast<double>(size)};
      }
    }
    std::vector<AxisMode>& last = axes[grid.dimensions - 1];
    last.assign(stride_, {});
    for (Index m = 0; m <= row_ / 2; ++m) {
      const auto periods = static_cast<double>(m), cells = static_cast<double>(row_);
      last[2 * m] = last[2 * m + 1] = {periods, mirrored(m, row_) / 2, mirrored(m, row_) / (4 * cells)};
      cosines_.data()[m] = static_cast<float>(std::cos(2 * std::numbers::pi * periods / cells));
      sines_.data()[m] = static_cast<float>(std::sin(2 * std::numbers::pi * periods / cells));
    }
  }

  const float* apply(std::span<const float> field, float offset) override {
    for (Index row = 0; row < rows_; ++row) {
      std::ranges::transform(field.subspan(row * row_, row_), values_.data() + row * stride_,
                             [=](float value) { return value - offset; });
    }
    plan_.execute();
    for (Index row = 0; row < rows_; ++row) std::copy_n(paired(row), 2, paired(row) + row_);  // Modes repeat.
    const Index outer_rows = rows_ / inner_rows_;
    for (Index x = 0; x < outer_rows; ++x) {
      for (Index y = 0; y < inner_rows_; ++y) {
        const Index row = x * inner_rows_ + y,
                    opposite = (x == 0 ? 0 : outer_rows - x) * inner_rows_ + (y == 0 ? 0 : inner_rows_ - y);
        separate(paired(row), paired(opposite), values_.data() + row * stride_);
      }
    }
    return values_.data();
  }

 private:
  float* paired(Index row) const { return paired_.data() + row * stride_; }

  // Twice the modes 0 to row / 2: (Z + conj Z') - i exp(-2 pi i m / row) (Z - conj Z'), where Z' is at minus k.
  void separate(const float* own, const float* opposite, float* out) const {
    const Index half = row_ / 2;
    float* mirror = mirror_.data();
    const float *cosines = cosines_.data(), *sines = sines_.data();
#pragma omp simd
    for (Index m = 0; m <= half; ++m) std::memcpy(mirror + 2 * m, opposite + 2 * (half - m), 2 * sizeof(float));
#pragma omp simd
    for (Index m = 0; m <= half; ++m) {
      const float real = own[2 * m] - mirror[2 * m], imaginary = own[2 * m + 1] + mirror[2 * m + 1];
      out[2 * m] = own[2 * m] + mirror[2 * m] + (cosines[m] * imaginary - sines[m] * real);
      out[2 * m + 1] = own[2 * m + 1] - mirror[2 * m + 1] - (cosines[m] * real + sines[m] * imaginary);
    }
  }

  Index row_;
  Index rows_;
  Index inner_rows_;
  Index stride_;
  AlignedFloats values_;
  AlignedFloats paired_;
  AlignedFloats mirror_;
  AlignedFloats cosines_;
  AlignedFloats sines_;
  Plan plan_;
};

}  // namespace

bool can_pair_cells(const Grid& grid) {
  return grid.size[grid.dimensions - 1] % 2 == 0 &&
         std::count(grid.boundary.begin(), grid.boundary.begin() + grid.dimensions, Boundary::no_flux) == 0;
}

std::unique_ptr<Transform> make_fast_transform(const Grid& grid) {
  if (can_pair_cells(grid)) return std::make_unique<PairedTransform>(grid);
  return std::make_unique<RealTransform>(grid);
}

}  // namespace phasecast
