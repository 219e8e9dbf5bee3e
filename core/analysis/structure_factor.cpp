#include "core/analysis/structure_factor.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <numeric>

#include "core/analysis/measures.hpp"
#include "core/analysis/transform.hpp"

namespace phasecast {
namespace {

constexpr double two_pi = 2 * std::numbers::pi;

bool has_small_factors(Index size) {
  for (const Index prime : {2, 3, 5}) {
    while (size % prime == 0) size /= prime;
  }
  return size == 1;
}

// FFTW is several times slower on large prime factors, odd rows and cosines than at its best.
std::unique_ptr<Transform> choose_transform(const Grid& grid) {
  bool suits_fftw = can_pair_cells(grid), suits_matrices = true;
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    suits_fftw = suits_fftw && has_small_factors(grid.size[axis]);
    suits_matrices = suits_matrices && grid.size[axis] >= 24 && grid.size[axis] <= 1100;  // Padding; cost.
  }
  return suits_matrices && !suits_fftw ? make_matrix_transform(grid) : make_fast_transform(grid);
}

double longest_side(const Grid& grid) { return static_cast<double>(std::ranges::max(grid.size)); }

}  // namespace

double StructureFactor::size_by_peak() const {
  const auto peak = std::ranges::max_element(power);
  if (*peak == 0) return 0;
  return std::isfinite(*peak) ? two_pi / wavenumber[peak - power.begin()] : NAN;
}

double StructureFactor::size_by_first_moment() const {
  const double total = std::accumulate(power.begin(), power.end(), 0.0);
  return total == 0 ? 0 : two_pi * total / std::inner_product(power.begin(), power.end(), wavenumber.begin(), 0.0);
}

// Calls visit(coefficient's index, shell, |k|, modes, scale) for all but the mean and the padding.
template <class Visitor>
void Spectrum::for_each_mode(const Visitor& visit) const {
  const double side = longest_side(grid_), shell_width = two_pi / (side * grid_.spacing);
  const auto squared = [&](const AxisMode& mode, int axis) {
    const double shells = mode.periods * side / static_cast<double>(grid_.size[axis]);
    return shells * shells;
  };
  std::size_t index = 0;
  for (const AxisMode& x : transform_->axes[0]) {
    for (const AxisMode& y : transform_->axes[1]) {
      for (const AxisMode& z : transform_->axes[2]) {
        const double radius = std::sqrt(squared(x, 0) + squared(y, 1) + squared(z, 2));
        const double modes = x.modes * y.modes * z.modes;
        if (radius > 0 && modes > 0) {
          // A mode on the border of two shells goes to the outer one, whatever the rounding.
          visit(index, static_cast<std::size_t>(radius + 0.5 + 1e-9), radius * shell_width, modes,
                x.scale * y.scale * z.scale);
        }
        ++index;
      }
    }
  }
}

Spectrum::Spectrum(const Grid& grid)
    : grid_(grid), transform_(choose_transform(grid)), shells_(static_cast<std::size_t>(longest_side(grid)) + 2) {
  for_each_mode([&](std::size_t, std::size_t shell, double wavenumber, double modes, double) {
    shells_[shell].modes += modes;
    shells_[shell].wavenumber += modes * wavenumber;
  });
  for (Shell& shell : shells_) shell.wavenumber = shell.modes > 0 ? shell.wavenumber / shell.modes : 0;
  prepare_weights();
}

void Spectrum::prepare_weights() {
  const auto& axes = transform_->axes;
  const std::size_t slab = axes[1].size() * axes[2].size();
  std::map<double, std::size_t> starts;
  for (const AxisMode& x : axes[0]) {
    weight_start_.push_back(starts.emplace(x.modes > 0 ? x.periods : -1, starts.size() * slab).first->second);
  }
  zeroth_weight_.resize(starts.size() * slab);
  first_weight_.resize(starts.size() * slab);
  for_each_mode([&](std::size_t index, std::size_t shell, double, double, double scale) {
    const std::size_t place = weight_start_[index / slab] + index % slab;
    zeroth_weight_[place] = static_cast<float>(scale / shells_[shell].modes);
    first_weight_[place] = static_cast<float>(scale / shells_[shell].modes * shells_[shell].wavenumber * grid_.spacing);
  });
}

Spectrum::~Spectrum() = default;

StructureFactor Spectrum::structure_factor(std::span<const float> field) {
  const float* coefficients = transform_->apply(field, static_cast<float>(mean(field)));
  std::vector<double> power(shells_.size());
  for_each_mode([&](std::size_t index, std::size_t shell, double, double, double scale) {
    power[shell] += scale * coefficients[index] * coefficients[index];
  });
  StructureFactor result;
  for (std::size_t shell = 0; shell < shells_.size(); ++shell) {
    if (shells_[shell].modes == 0) continue;
    result.wavenumber.push_back(shells_[shell].wavenumber);
    result.power.push_back(power[shell] / shells_[shell].modes);
  }
  return result;
}

double Spectrum::domain_size(std::span<const float> field) {
  const float* coefficients = transform_->apply(field, static_cast<float>(mean(field)));
  const std::size_t slab = transform_->axes[1].size() * transform_->axes[2].size();
  // Summed across slabs first, which needs no sums along a vector; in runs short enough for float.
  constexpr std::size_t run = 256;
  double zeroth = 0, first = 0;
  for (std::size_t x0 = 0; x0 < weight_start_.size(); x0 += run) {
    for (std::size_t start = 0; start < slab; start += run) {
      const std::size_t count = std::min(run, slab - start);
      std::array<float, run> zeroths{}, firsts{};
      for (std::size_t x = x0; x < std::min(x0 + run, weight_start_.size()); ++x) {
        const float* c = coefficients + x * slab + start;
        const float *w0 = &zeroth_weight_[weight_start_[x] + start], *w1 = &first_weight_[weight_start_[x] + start];
#pragma omp simd
        for (std::size_t i = 0; i < count; ++i) {
          zeroths[i] += c[i] * c[i] * w0[i];
          firsts[i] += c[i] * c[i] * w1[i];
        }
      }
      zeroth += mean(zeroths);
      first += mean(firsts);
    }
  }
  return first == 0 ? 0 : two_pi * grid_.spacing * zeroth / first;
}

}  // namespace phasecast
