#include "solver/operator/operator.hpp"

#include "solver/operator/cell_operator.hpp"
#include "solver/operator/dispatch.hpp"

namespace phasecast {
namespace {

/// Rows and columns of the tiles in which a rate is swept, so that three slices of potentials stay in cache.
constexpr Index tile_rows = 32;
constexpr Index tile_columns = 4096;

/// A model's row loops. It is a small value, which each thread copies.
template <class Energy, class Mobile, int Dim>
struct RowKernels {
  using Cell = CellOperator<Energy, Mobile>;
  using Bounds = Cell::Bounds;
  static constexpr int n = Cell::n;
  static constexpr int ring_arrays = Cell::intermediates;

  Cell cell;
  Layout layout;

  void potentials(Cells<double> c, Index row, Interval range, Cells<double> out) const {
    each_column(range, [&](Index k) {
      const auto stars = tabulate<n>([&](int f) {
        const double* centre = c[f] + row + k;
        return star_at<Dim>(centre - layout.slice_stride, centre, centre + layout.slice_stride, layout.row_stride);
      });
      cell.potentials(stars, [&](int array, double value) { out[array][k] = value; });
    });
  }

  template <class T>
  void rates(const Vector<Cells<double>, 3>& ring, Index ring_row_stride, double scale, Index row, Interval range,
             Cells<T> base, Cells<T> out) const {
    each_column(range, [&](Index k) {
      const auto star = [&](int array) {
        return star_at<Dim>(ring[0][array] + k, ring[1][array] + k, ring[2][array] + k, ring_row_stride);
      };
      const auto sum =
          cell.add_rate(tabulate<n>([&](int f) { return static_cast<double>(base[f][row + k]); }), scale, star);
      PHASECAST_UNROLL
      for (int f = 0; f < n; ++f) out[f][row + k] = static_cast<T>(sum[f]);
    });
  }

  /// Adds a row to `bounds`, and passes each of its coefficients to keep(array, offset, value).
  template <class Keep>
  void coefficients(Cells<double> c, Index row, Interval range, Bounds& bounds, const Keep& keep) const {
    each_column(range, [&](Index k) {
      cell.coefficients(c.template at<n>(row + k), bounds,
                        [&](int array, float value) { keep(array, row + k, value); });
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
        .over(ranks_, Dim, kernels_.cell.units);
  }

  DecayRates decay_rates(const Field<double>& c) override {
    const auto of_slab = [&](int /*number*/, const Box& slab) __attribute__((flatten)) {
      Bounds bounds(kernels_.cell.units);
      each_row(slab, [&](Index slice, Index row) {
        kernels_.coefficients(c.cells(), kernels_.layout.offset(slice, row), slab[columns], bounds,
                              [](int, Index, float) {});
      });
      return bounds;
    };
    return reduce_slabs<Bounds>("phasecast::operator::bounds", kernels_.layout.box(), of_slab)
        .over(ranks_, Dim, kernels_.cell.units);
  }

 private:
  /// out = base + scale F(c). A float `out` is a LinearSystem, and gets its coefficients too.
  template <class T>
  Bounds sweep(const char* label, Cells<double> c, double scale, Cells<T> base, Cells<T> out) const {
    return reduce_slabs<Bounds>(label, kernels_.layout.box(), [&](int number, const Box& slab) {
      Bounds bounds(kernels_.cell.units);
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
    Bounds bounds(kernels.cell.units);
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
      model, layout.dimensions, [&]<class Energy, class Mobile>(const Energy&, const Mobile&, auto dim) {
        const RowKernels<Energy, Mobile, dim> kernels{{model, spacing}, layout};
        return std::make_unique<ModelOperator<Energy, Mobile, dim>>(ranks, kernels);
      });
}

}  // namespace phasecast
