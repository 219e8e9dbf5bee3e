// The loop where a run spends its time. One pass along a row does a stage's three sweeps, each a
// slice behind the one before: potentials, residuals, then smoothing and the update. Neighbours
// along the row come from shuffling registers, so every load is aligned and happens once.

#include "solver/operator/stage.hpp"

#include <algorithm>
#include <utility>
#include <xsimd/xsimd.hpp>

#include "solver/operator/stencil.hpp"

namespace phasecast {
namespace {

using Pack = xsimd::batch<float>;
constexpr Index lanes = Pack::size;
static_assert(line % lanes == 0);

template <unsigned Shift>
struct ShiftBy {
  static constexpr unsigned get(unsigned lane, unsigned /*size*/) { return lane + Shift; }
};

/// The lanes of two consecutive packs, from lane `Shift` of the first.
template <unsigned Shift>
Pack shifted(const Pack& first, const Pack& second) {
  return xsimd::shuffle(first, second, xsimd::make_batch_constant<std::uint32_t, ShiftBy<Shift>>());
}

/// Three consecutive packs of a row.
struct Window {
  Pack previous{0.0F};
  Pack centre{0.0F};
  Pack next{0.0F};

  void push(const Pack& pack) { previous = std::exchange(centre, std::exchange(next, pack)); }
  Pack left() const { return shifted<lanes - 1>(previous, centre); }
  Pack right() const { return shifted<1>(centre, next); }
};

Pack load(const float* from) { return Pack::load_aligned(from); }

/// Gives the pack at `place` and puts `pack` there.
Pack swap_in(float* place, const Pack& pack) {
  const Pack old = load(place);
  pack.store_aligned(place);
  return old;
}

/// The two latest slices or rows of an intermediate. Fields alternate pack by pack.
struct Recent {
  float* older;
  float* newer;

  Recent from(Index offset) const { return {older + offset, newer + offset}; }
  void advance() { std::swap(older, newer); }
};

enum class Work { potentials_only, first_stage, later_stage };

template <int Dim, int N, bool Variable>
class TileSweep {
  static constexpr LinearSystem system{N, Variable};
  static constexpr int entries = 2 * N - 1;
  using Packs = Vector<Pack, N>;

 public:
  __attribute__((flatten)) static void run(const Stage& stage, const Layout& layout, const Box& tile, float* scratch) {
    TileSweep(stage, layout, tile).sweep(tile, scratch);
  }

 private:
  TileSweep(const Stage& stage, const Layout& layout, const Box& tile)
      : stage_(stage),
        layout_(layout),
        stored_(tile[columns]),
        swept_{std::max(stored_.begin - lanes, -layout.ghosts),
               std::min(stored_.end + lanes, layout.row_stride - layout.ghosts)},
        scratch_row_(N * (swept_.size() + 2 * lanes)),
        minus_kappa_(tabulate<entries>([&](int entry) { return Pack(stage.minus_kappa[entry]); })),
        mobility_(tabulate<entries>([&](int entry) { return Pack(stage.mobility_scale * stage.mobility[entry]); })) {}

  void sweep(const Box& tile, float* scratch) const {
    constexpr Index row_lag = Dim == 3 ? 1 : 0;
    const Interval outer_rows = tile[rows].grown(2 * row_lag), inner_rows = tile[rows].grown(row_lag);
    const Index slice_size = outer_rows.size() * scratch_row_;
    scratch += N * (lanes - swept_.begin);
    Recent potentials{scratch, scratch + slice_size}, residuals = potentials.from(2 * slice_size);
    Recent half_smoothed{scratch + 4 * slice_size, scratch + 4 * slice_size + scratch_row_};
    for (Index slice = tile[slices].begin - (stage_.first ? 1 : 3); slice <= tile[slices].end; ++slice) {
      for (Index row = outer_rows.begin; row < outer_rows.end; ++row) {
        const Index at = layout_.offset(slice, row), place = (row - outer_rows.begin) * scratch_row_;
        const bool inner = slice >= tile[slices].begin - 1 && row >= inner_rows.begin && row < inner_rows.end;
        const bool update = slice > tile[slices].begin && row - row_lag >= tile[rows].begin;
        const Rings rings{potentials.from(place), residuals.from(place), half_smoothed};
        if (stage_.first) {
          if (inner) along_row<Work::first_stage>(at, rings, update);
        } else if (inner) {
          along_row<Work::later_stage>(at, rings, update);
        } else {
          along_row<Work::potentials_only>(at, rings, false);
        }
        half_smoothed.advance();
      }
      potentials.advance();
      residuals.advance();
    }
  }

  struct Rings {
    Recent potentials;     ///< Slices.
    Recent residuals;      ///< Slices.
    Recent half_smoothed;  ///< Rows, in 3D.
  };

  /// Potentials in the slice after the row at `at`, residuals in that row, and the update behind it.
  template <Work What>
  void along_row(Index at, const Rings& rings, bool update) const {
    const Index ahead = at + layout_.slice_stride;
    const Index behind = at - layout_.slice_stride - (Dim == 3 ? layout_.row_stride : 0);
    const Interval stored = update ? stored_ : Interval{swept_.end, swept_.end};
    Vector<Window, N> x_ahead, mu_here, smoothed;
    for (int f = 0; f < N && What != Work::first_stage; ++f) {
      x_ahead[f].push(load(stage_.x[f] + ahead + swept_.begin - lanes));
      x_ahead[f].push(load(stage_.x[f] + ahead + swept_.begin));
      mu_here[f].push(load(rings.potentials.newer + N * swept_.begin + f * lanes));
    }
    for (Index k = swept_.begin; k < swept_.end; k += lanes) {
      Packs residual = tabulate<N>([&](int f) { return load(stage_.system[system.residual() + f] + at + k); });
      if constexpr (What != Work::first_stage) {
        const auto x = tabulate<N>([&](int f) {
          const float* centre = stage_.x[f] + ahead + k;
          x_ahead[f].push(load(centre + lanes));
          return star(x_ahead[f], load(centre - layout_.slice_stride), load(centre + layout_.slice_stride), centre,
                      layout_.row_stride);
        });
        const Packs mu_ahead = potentials(x, ahead + k);
        const auto mu = tabulate<N>([&](int f) {
          const Index place = N * k + f * lanes;
          const float* centre = rings.potentials.newer + place;
          mu_here[f].push(load(centre + N * lanes));
          const Pack mu_behind = swap_in(rings.potentials.older + place, mu_ahead[f]);
          return star(mu_here[f], mu_behind, mu_ahead[f], centre, What == Work::later_stage ? scratch_row_ : 0);
        });
        if constexpr (What == Work::potentials_only) continue;
        residual = add_flux(tabulate<N>([&](int f) { return residual[f] - x[f].before[1]; }), mu, at + k);
      }
      PHASECAST_UNROLL
      for (int f = 0; f < N; ++f) {
        const Pack across_slices = smooth_across(rings.residuals.from(N * k + f * lanes), residual[f]);
        smoothed[f].push(Dim == 3 ? smooth_across(rings.half_smoothed.from(N * k + f * lanes), across_slices)
                                  : across_slices);
      }
      if (k > stored.begin) finish<What>(smoothed, behind + k - lanes);
    }
    if (update && stored.end == swept_.end) {
      for (int f = 0; f < N; ++f) smoothed[f].push(Pack(0.0F));
      finish<What>(smoothed, behind + swept_.end - lanes);
    }
  }

  static Star<Pack, Dim> star(const Window& row, const Pack& before, const Pack& after, const float* centre,
                              Index row_stride) {
    if constexpr (Dim == 2) {
      return {row.centre, {row.left(), before}, {row.right(), after}};
    } else {
      return {
          row.centre, {row.left(), before, load(centre - row_stride)}, {row.right(), after, load(centre + row_stride)}};
    }
  }

  Packs potentials(const Vector<Star<Pack, Dim>, N>& x, Index at) const {
    const auto curvature =
        tabulate<entries>([&](int entry) { return load(stage_.system[system.curvature() + entry] + at); });
    return chemical_potential(product(curvature, tabulate<N>([&](int f) { return x[f].centre; })), minus_kappa_, x);
  }

  Packs add_flux(const Packs& base, const Vector<Star<Pack, Dim>, N>& mu, Index at) const {
    if constexpr (Variable) {
      const auto mobility = tabulate<entries>([&](int entry) {
        const float* centre = stage_.system[system.mobility() + entry] + at;
        return star({load(centre - lanes), load(centre), load(centre + lanes)}, load(centre - layout_.slice_stride),
                    load(centre + layout_.slice_stride), centre, layout_.row_stride);
      });
      return add_divergence(base, Pack(stage_.mobility_scale / 2), mobility, mu);
    } else {
      return add_divergence(base, mobility_, mu);
    }
  }

  Pack smooth(const Pack& before, const Pack& centre, const Pack& after) const {
    return multiply_add(Pack(stage_.smoothing), before + after, centre);
  }

  /// Smooths the newer of two kept packs, and keeps `latest` in place of the older.
  Pack smooth_across(const Recent& kept, const Pack& latest) const {
    return smooth(swap_in(kept.older, latest), load(kept.newer), latest);
  }

  template <Work What>
  void finish(const Vector<Window, N>& smoothed, Index at) const {
    PHASECAST_UNROLL
    for (int f = 0; f < N; ++f) {
      const Pack step = smooth(smoothed[f].left(), smoothed[f].centre, smoothed[f].right());
      Pack start(0.0F);
      if constexpr (What == Work::first_stage) {
        start.store_aligned(stage_.x[f] + at);
      } else {
        const Pack x = load(stage_.x[f] + at);
        start = multiply_add(Pack(stage_.momentum), x - load(stage_.older[f] + at), x);
      }
      multiply_add(Pack(stage_.weight), step, start).store_aligned(stage_.older[f] + at);
    }
  }

  const Stage stage_;
  const Layout layout_;
  const Interval stored_;
  const Interval swept_;  ///< One pack wider, where the row goes on.
  const Index scratch_row_;
  const Symmetric<Pack, N> minus_kappa_;
  const Symmetric<Pack, N> mobility_;
};

template <int Dim, int N>
StageKernel kernel_for(bool variable) {
  return variable ? &TileSweep<Dim, N, true>::run : &TileSweep<Dim, N, false>::run;
}

}  // namespace

StageKernel stage_kernel(const LinearSystem& system, int dimensions) {
  const bool variable = system.variable_mobility;
  if (dimensions == 2) return system.fields == 1 ? kernel_for<2, 1>(variable) : kernel_for<2, 2>(variable);
  return system.fields == 1 ? kernel_for<3, 1>(variable) : kernel_for<3, 2>(variable);
}

}  // namespace phasecast
