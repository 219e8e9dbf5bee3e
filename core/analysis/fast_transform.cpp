#include <fftw3.h>

#include <algorithm>
#include <mutex>

#include "core/analysis/transform.hpp"
#include "core/error.hpp"

namespace phasecast {
namespace {

std::mutex planner;  // Of FFTW's functions, only executing a plan is thread-safe.

enum class Basis {
  complex,       ///< Every Fourier mode; the last axis tells real from imaginary parts.
  interleaved,   ///< The real and imaginary parts of the modes up to half the size.
  half_complex,  ///< Real parts rising, then imaginary parts falling.
  cosine,
};

AxisMode mode_at(Basis basis, Index index, Index size) {
  const auto cells = static_cast<double>(size);
  if (basis == Basis::cosine) return {static_cast<double>(index) / 2, 1, (index == 0 ? 0.25 : 0.5) / cells};
  const Index periods = basis == Basis::interleaved ? index / 2 : std::min(index, size - index);
  const double mirrored = basis == Basis::complex || periods == 0 || 2 * periods == size ? 1 : 2;
  return {static_cast<double>(periods), basis == Basis::interleaved ? mirrored / 2 : 1, mirrored / cells};
}

class FastTransform final : public Transform {
 public:
  explicit FastTransform(const Grid& grid) : input_(grid.cells()), output_(describe_axes(grid)) {
    std::array<int, 3> sizes{};
    std::array<fftwf_r2r_kind, 3> kinds{};
    for (int axis = 0; axis < grid.dimensions; ++axis) {
      sizes[axis] = static_cast<int>(grid.size[axis]);
      kinds[axis] = grid.boundary[axis] == Boundary::periodic ? FFTW_R2HC : FFTW_REDFT10;
    }
    // A measured plan would round differently from run to run.
    constexpr unsigned flags = FFTW_ESTIMATE | FFTW_DESTROY_INPUT;
    const std::scoped_lock lock(planner);
    if (periodic(grid)) {
      std::array stored = sizes;
      stored[grid.dimensions - 1] = static_cast<int>(axes[grid.dimensions - 1].size() / 2);
      plan_ = fftwf_plan_many_dft_r2c(grid.dimensions, sizes.data(), 1, input_.data(), nullptr, 1, 0,
                                      reinterpret_cast<fftwf_complex*>(output_.data()), stored.data(), 1, 0, flags);
    } else {
      plan_ = fftwf_plan_r2r(grid.dimensions, sizes.data(), input_.data(), output_.data(), kinds.data(), flags);
    }
    if (plan_ == nullptr) throw Error("FFTW cannot transform this grid");
  }

  ~FastTransform() override {
    const std::scoped_lock lock(planner);
    fftwf_destroy_plan(plan_);
  }

  const float* apply(std::span<const float> field, float offset) override {
    std::ranges::transform(field, input_.data(), [=](float value) { return value - offset; });
    fftwf_execute(plan_);
    return output_.data();
  }

 private:
  static bool periodic(const Grid& grid) {
    return std::count(grid.boundary.begin(), grid.boundary.begin() + grid.dimensions, Boundary::no_flux) == 0;
  }

  // Returns the number of coefficients.
  Index describe_axes(const Grid& grid) {
    Index coefficients = 1;
    for (int axis = 0; axis < grid.dimensions; ++axis) {
      const Basis basis = grid.boundary[axis] == Boundary::no_flux ? Basis::cosine
                          : !periodic(grid)                        ? Basis::half_complex
                          : axis == grid.dimensions - 1            ? Basis::interleaved
                                                                   : Basis::complex;
      const Index size = grid.size[axis], count = basis == Basis::interleaved ? 2 * (size / 2 + 1) : size;
      axes[axis].resize(basis == Basis::interleaved ? (count + 7) / 8 * 8 : count);  // Aligned rows are faster.
      for (Index index = 0; index < count; ++index) axes[axis][index] = mode_at(basis, index, size);
      coefficients *= std::ssize(axes[axis]);
    }
    return coefficients;
  }

  AlignedFloats input_;
  AlignedFloats output_;
  fftwf_plan plan_ = nullptr;
};

}  // namespace

std::unique_ptr<Transform> make_fast_transform(const Grid& grid) { return std::make_unique<FastTransform>(grid); }

}  // namespace phasecast
