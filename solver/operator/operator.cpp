#include "solver/operator/operator.hpp"

#include "core/physics/dual.hpp"
#include "solver/operator/dispatch.hpp"
#include "solver/operator/linear_system.hpp"
#include "solver/operator/rate_bounds.hpp"
#include "solver/operator/stencil.hpp"

namespace phasecast {
namespace {

/// Rows and columns of the tiles in which a rate is swept, so that three slices of potentials stay in cache.
constexpr Index tile_rows = 32;
constexpr Index tile_columns = 4096;

/// A model's row loops. It is a small value, which each thread copies.
template <class Energy, class Mobile, int Dim>
struct RowKernels {
  static constexpr int n = Energy::fields;
  static constexpr int entries = 2 * n - 1;
  static constexpr LinearSystem system{n, !Mobile::constant};
  /// A slice of the sweep's ring holds the potentials, then any variable mobility.
  static constexpr int ring_arrays = n + (Mobile::constant ? 0 : entries);
  using Bounds = RateBounds<n, !Mobile::constant>;

  Energy energy;
  Mobile mobility;
  Layout layout;
  double per_area;
  ReducedUnits units;

  void potentials(Cells<double> c, Index row, Interval range, Cells<double> out) const {
    const auto minus_kappa = symmetric<double>(energy.gradient_energy(), -per_area);
    each_column(range, [&](Index k) {
      const auto stars = tabulate<n>([&](int f) {
        const double* centre = c[f] + row + k;
        return star_at<Dim>(centre - layout.slice_stride, centre, centre + layout.slice_stride, layout.row_stride);
      });
      const auto here = tabulate<n>([&](int f) { return stars[f].centre; });
      const auto mu = chemical_potential(energy.potential(here), minus_kappa, stars);
      PHASECAST_UNROLL
      for (int f = 0; f < n; ++f) out[f][k] = mu[f];
      if constexpr (!Mobile::constant) {
        const auto matrix = symmetric<double>(mobility.matrix(here));
        PHASECAST_UNROLL
        for (int entry = 0; entry < entries; ++entry) out[n + entry][k] = matrix[entry];
      }
    });
  }

  template <class T>
  void rates(const Vector<Cells<double>, 3>& ring, Index ring_row_stride, double scale, Index row, Interval range,
             Cells<T> base, Cells<T> out) const {
    const auto scaled_mobility = symmetric<double>(mobility.matrix(Vector<double, n>{}), scale * per_area);
    each_column(range, [&](Index k) {
      const auto star = [&](int array) {
        return star_at<Dim>(ring[0][array] + k, ring[1][array] + k, ring[2][array] + k, ring_row_stride);
      };
      auto sum = tabulate<n>([&](int f) { return static_cast<double>(base[f][row + k]); });
      if constexpr (Mobile::constant) {
        sum = add_divergence(sum, scaled_mobility, tabulate<n>(star));
      } else {
        sum = add_divergence(sum, scale * per_area / 2, tabulate<entries>([&](int entry) { return star(n + entry); }),
                             tabulate<n>(star));
      }
      PHASECAST_UNROLL
      for (int f = 0; f < n; ++f) out[f][row + k] = static_cast<T>(sum[f]);
    });
  }

  /// Adds a row to `bounds`, and passes each of its coefficients to keep(array, offset, value).
  template <class Keep>
  void coefficients(Cells<double> c, Index row, Interval range, Bounds& bounds, const Keep& keep) const {
    each_column(range, [&](Index k) {
      const auto here = c.template at<n>(row + k);
      const auto keep_all = [&](int first, const Symmetric<float, n>& matrix) {
        PHASECAST_UNROLL
        for (int entry = 0; entry < entries; ++entry) keep(first + entry, row + k, matrix[entry]);
        return matrix;
      };
      bounds.note_curvature(
          keep_all(system.curvature(), symmetric<float>(curvature(energy, here), units.per_curvature)));
      if constexpr (!Mobile::constant) {
        bounds.note_mobility(keep_all(system.mobility(), symmetric<float>(mobility.matrix(here), units.per_mobility)));
      }
    });
  }
};

template <class Energy, class Mobile, int Dim>
class ModelOperator final : public Operator {
  using Kernels = RowKernels<Energy, Mobile, Dim>;
  using Bounds = Kernels::Bounds;

 public:
  ModelOperator(const Communicator& ranks, const Kernels& kernels)
      : ranks_(ranks),
        kernels_(kernels),
        ring_row_(round_up(std::min(kernels.layout.size[columns], tile_columns), line) + line),
        ring_array_(ring_row_ * (Dim == 3 ? tile_rows + 2 : 1)),
        rings_("phasecast::operator::rings", ring_array_ * Kernels::ring_arrays * 3 * thread_count()) {}

  void add_rate(const Field<double>& c, double scale, const Field<double>& base, const Field<double>& out) override {
    sweep("phasecast::operator::rate", c.cells(), scale, base.cells(), out.cells());
  }

  DecayRates linearise(const Field<double>& c, double scale, const Field<float>& system) override {
    return sweep("phasecast::operator::linearise", c.cells(), scale, system.cells(), system.cells())
        .over(ranks_, Dim, kernels_.units);
  }

  DecayRates decay_rates(const Field<double>& c) override {
    const auto of_slab = [&](int /*number*/, const Box& slab) __attribute__((flatten)) {
      Bounds bounds(kernels_.units);
      each_row(slab, [&](Index slice, Index row) {
        kernels_.coefficients(c.cells(), kernels_.layout.offset(slice, row), slab[columns], bounds,
                              [](int, Index, float) {});
      });
      return bounds;
    };
    return reduce_slabs<Bounds>("phasecast::operator::bounds", kernels_.layout.box(), of_slab)
        .over(ranks_, Dim, kernels_.units);
  }

 private:
  /// out = base + scale F(c). A float `out` is a LinearSystem, and gets its coefficients too.
  template <class T>
  Bounds sweep(const char* label, Cells<double> c, double scale, Cells<T> base, Cells<T> out) const {
    return reduce_slabs<Bounds>(label, kernels_.layout.box(), [&](int number, const Box& slab) {
      Bounds bounds(kernels_.units);
      double* const ring = rings_.data() + ring_array_ * Kernels::ring_arrays * 3 * number;
      for (Index row = 0; row < slab[rows].end; row += tile_rows) {
        for (Index column = 0; column < slab[columns].end; column += tile_columns) {
          const Box tile{slab[slices], Interval{row, std::min(row + tile_rows, slab[rows].end)},
                         Interval{column, std::min(column + tile_columns, slab[columns].end)}};
          bounds.merge(sweep_tile(tile, ring, c, scale, base, out));
        }
      }
      return bounds;
    });
  }

  /// Each slice's rates follow the next slice's potentials, which live only in a ring of three.
  template <class T>
  __attribute__((flatten, noinline)) Bounds sweep_tile(const Box tile, double* ring, Cells<double> c, double scale,
                                                       Cells<T> base, Cells<T> out) const {
    const Kernels kernels = kernels_;
    Bounds bounds(kernels.units);
    const Interval outer_rows = tile[rows].grown(Dim == 3 ? 1 : 0);
    const auto ring_at = [&](Index slice, Index row) {
      const Index place = (slice + 3) % 3 * Kernels::ring_arrays * ring_array_ + (row - outer_rows.begin) * ring_row_;
      return Cells<double>{ring + place + line / 2 - tile[columns].begin, ring_array_};
    };
    for (Index slice = tile[slices].begin - 2; slice < tile[slices].end; ++slice) {
      for (Index row = outer_rows.begin; row < outer_rows.end; ++row) {
        kernels.potentials(c, kernels.layout.offset(slice + 1, row), tile[columns].grown(1), ring_at(slice + 1, row));
      }
      for (Index row = tile[rows].begin; row < tile[rows].end && slice >= tile[slices].begin; ++row) {
        const Index offset = kernels.layout.offset(slice, row);
        kernels.rates({ring_at(slice - 1, row), ring_at(slice, row), ring_at(slice + 1, row)}, ring_row_, scale, offset,
                      tile[columns], base, out);
        if constexpr (std::is_same_v<T, float>) {
          kernels.coefficients(c, offset, tile[columns], bounds,
                               [&](int array, Index at, float value) { out[array][at] = value; });
        }
      }
    }
    return bounds;
  }

  const Communicator& ranks_;
  Kernels kernels_;
  Index ring_row_;
  Index ring_array_;
  Buffer<double> rings_;
};

}  // namespace

std::unique_ptr<Operator> make_operator(const Communicator& ranks, const Model& model, const Layout& layout,
                                        double spacing) {
  return dispatch<std::unique_ptr<Operator>>(
      model, layout.dimensions,
      [&]<class Energy, class Mobile>(const Energy& energy, const Mobile& mobility, auto dim) {
        const RowKernels<Energy, Mobile, dim> kernels{energy, mobility, layout, 1 / (spacing * spacing),
                                                      ReducedUnits::of(model, spacing)};
        return std::make_unique<ModelOperator<Energy, Mobile, dim>>(ranks, kernels);
      });
}

}  // namespace phasecast
