// The loop where a run spends its time. One pass over a tile does a stage's three sweeps, each a
// slice behind the one before: potentials, residuals, then smoothing and the update. Only the latest
// slices of the intermediates exist. Neighbours along a row come from shuffles, so every load is aligned.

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

/// The three latest slices or rows of an intermediate. Its fields alternate pack by pack.
struct Recent {
  float* before;
  float* centre;
  float* after;

  static Recent spaced(float* first, Index stride) { return {first, first + stride, first + 2 * stride}; }
  Recent from(Index offset) const { return {before + offset, centre + offset, after + offset}; }
  void advance() { before = std::exchange(centre, std::exchange(after, before)); }
};

template <int Dim, int N, bool Variable>
class TileSweep {
  static constexpr LinearSystem system{N, Variable};
  static constexpr int entries = 2 * N - 1;
  using Packs = Vector<Pack, N>;

 public:
  __attribute__((flatten)) static void run(const Stage& stage, const Layout& layout, const Box& tile, float* scratch) {
    const TileSweep sweep(stage, layout, tile);
    stage.first ? sweep.template through<true>(tile, scratch) : sweep.template through<false>(tile, scratch);
  }

 private:
  TileSweep(const Stage& stage, const Layout& layout, const Box& tile)
      : stage_(stage),
        layout_(layout),
        stored_(tile[columns]),
        swept_{std::max(stored_.begin - lanes, layout.padded_columns().begin),
               std::min(stored_.end + lanes, layout.padded_columns().end)},
        scratch_row_(N * (swept_.size() + lanes)) {}

  template <bool First>
  void through(const Box& tile, float* scratch) const {
    constexpr Index row_lag = Dim == 3 ? 1 : 0;
    const Interval outer_rows = tile[rows].grown(2 * row_lag), inner_rows = tile[rows].grown(row_lag);
    const Index slice_size = outer_rows.size() * scratch_row_;
    scratch += N * (lanes - swept_.begin);
    Recent mu = Recent::spaced(scratch, slice_size);
    // The newest residuals replace the oldest potentials, whose cache lines have just been read.
    Recent residuals{scratch + 3 * slice_size, scratch + 4 * slice_size, mu.before};
    Recent smoothed_rows = Recent::spaced(scratch + 5 * slice_size, scratch_row_);
    for (Index slice = tile[slices].begin - 3; slice <= tile[slices].end; ++slice) {
      for (Index row = outer_rows.begin; row < outer_rows.end; ++row) {
        const Index place = (row - outer_rows.begin) * scratch_row_;
        if constexpr (!First) write_potentials(layout_.offset(slice + 1, row), mu.after + place);
        if (slice < tile[slices].begin - 1 || row < inner_rows.begin || row >= inner_rows.end) continue;
        write_residuals<First>(layout_.offset(slice, row), mu.from(place), residuals.after + place);
        if (slice <= tile[slices].begin) continue;
        if constexpr (Dim == 3) write_smoothed(residuals.from(place), smoothed_rows.after);
        if (row - row_lag >= tile[rows].begin)
          update<First>(layout_.offset(slice - 1, row - row_lag), Dim == 3 ? smoothed_rows : residuals);
        smoothed_rows.advance();
      }
      mu = {mu.centre, mu.after, residuals.before};
      residuals = {residuals.centre, residuals.after, mu.before};
    }
  }

  /// Loads a pack that this stage has not yet touched, and asks for the one a row on. Rows are too
  /// short, and arrays too many, for the hardware's prefetchers.
  Pack stream(const float* from) const {
    __builtin_prefetch(from + layout_.row_stride);
    return load(from);
  }

  static Index in_scratch(Index column, int field) { return N * column + field * lanes; }

  static void store(const Packs& packs, float* scratch, Index column) {
    PHASECAST_UNROLL
    for (int f = 0; f < N; ++f) packs[f].store_aligned(scratch + in_scratch(column, f));
  }

  static Star<Pack, Dim> star(const Window& row, const float* before, const float* centre, const float* after,
                              Index row_stride) {
    if constexpr (Dim == 2) {
      return {row.centre, {load(before), row.left()}, {load(after), row.right()}};
    } else {
      return {row.centre,
              {load(before), load(centre - row_stride), row.left()},
              {load(after), load(centre + row_stride), row.right()}};
    }
  }

  Star<Pack, Dim> star_in_field(const Window& row, const float* centre) const {
    return star(row, centre - layout_.slice_stride, centre, centre + layout_.slice_stride, layout_.row_stride);
  }

  void write_potentials(Index at, float* out) const {
    auto windows = tabulate<N>([&](int f) {
      const float* first = stage_.x[f] + at + swept_.begin;
      return Window{.centre = load(first - lanes), .next = load(first)};
    });
    for (Index k = swept_.begin; k < swept_.end; k += lanes) {
      const auto x = tabulate<N>([&](int f) {
        windows[f].push(load(stage_.x[f] + at + k + lanes));
        stream(stage_.x[f] + at + k + layout_.slice_stride);
        return star_in_field(windows[f], stage_.x[f] + at + k);
      });
      const auto curvature =
          tabulate<entries>([&](int entry) { return stream(stage_.system[system.curvature() + entry] + at + k); });
      store(stage_.potentials(curvature, x), out, k);
    }
  }

  template <bool First>
  void write_residuals(Index at, const Recent& potentials, float* out) const {
    auto windows =
        tabulate<N>([&](int f) { return Window{.next = load(potentials.centre + in_scratch(swept_.begin, f))}; });
    for (Index k = swept_.begin; k < swept_.end; k += lanes) {
      Packs residual = tabulate<N>([&](int f) { return stream(stage_.system[system.residual() + f] + at + k); });
      if constexpr (!First) {
        const auto mu = tabulate<N>([&](int f) {
          const Recent here = potentials.from(in_scratch(k, f));
          windows[f].push(load(here.centre + N * lanes));
          return star(windows[f], here.before, here.centre, here.after, scratch_row_);
        });
        residual = add_flux(tabulate<N>([&](int f) { return residual[f] - load(stage_.x[f] + at + k); }), mu, at + k);
      }
      store(residual, out, k);
    }
  }

  Packs add_flux(const Packs& base, const Vector<Star<Pack, Dim>, N>& mu, Index at) const {
    return stage_.add_flux<Variable>(base, mu, [&](int entry) {
      const float* centre = stage_.system[system.mobility() + entry] + at;
      stream(centre + layout_.slice_stride);
      return star_in_field({load(centre - lanes), load(centre), load(centre + lanes)}, centre);
    });
  }

  Packs smooth_across(const Recent& three, Index column) const {
    return tabulate<N>([&](int f) {
      const Recent here = three.from(in_scratch(column, f));
      return stage_.smooth(load(here.before), load(here.centre), load(here.after));
    });
  }

  void write_smoothed(const Recent& three, float* out) const {
    for (Index k = swept_.begin; k < swept_.end; k += lanes) store(smooth_across(three, k), out, k);
  }

  template <bool First>
  void update(Index at, const Recent& three) const {
    Vector<Window, N> windows;
    const auto push = [&](Index column) {
      const Packs smoothed = smooth_across(three, column);
      PHASECAST_UNROLL
      for (int f = 0; f < N; ++f) windows[f].push(smoothed[f]);
    };
    push(stored_.begin - lanes);
    push(stored_.begin);
    for (Index k = stored_.begin; k < stored_.end; k += lanes) {
      push(k + lanes);
      PHASECAST_UNROLL
      for (int f = 0; f < N; ++f) {
        float *const x = stage_.x[f] + at + k, *const older = stage_.older[f] + at + k;
        Pack start(0.0F);
        if constexpr (First) {
          start.store_aligned(x);
        } else {
          start = stage_.coast(load(x), stream(older));
        }
        const Pack step = stage_.smooth(windows[f].left(), windows[f].centre, windows[f].right());
        stage_.next_iterate(start, step).store_aligned(older);
      }
    }
  }

  const Stage stage_;
  const Layout layout_;
  const Interval stored_;
  const Interval swept_;  ///< One pack wider, where the row goes on.
  const Index scratch_row_;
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
