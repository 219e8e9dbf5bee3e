// The kernels that read no neighbours.

#include "solver/device/kernels.hpp"
#include "solver/device/kernels/launch.hpp"

namespace phasecast::device {
namespace {

struct FlatKernel {
  using Tile = FlatTile;
  static constexpr int teams_per_sm = 4;
};

struct PredictKernel : FlatKernel {
  using Shared = NothingShared;

  const Predictor* jobs;

  PHASECAST_POINTWISE void operator()(const Tile& tile, Shared& /*shared*/, int job) const {
    const Predictor predictor = jobs[job];
    tile.each_owned([&](const Spot& spot) { predictor(tile.packed_offset(spot), tile.offset(spot)); });
  }
};

template <int N, bool Fractions>
struct CorrectKernel : FlatKernel {
  using Shared = Vector<CorrectionSums, team_threads>;

  const Corrector* jobs;
  CorrectionSums* results;

  PHASECAST_POINTWISE void operator()(const Tile& tile, Shared& parts, int job) const {
    const Corrector corrector = jobs[job];
    tile.reduce(CorrectionSums{}, parts, results, [&](const Spot& spot, CorrectionSums& sums) {
      std::int64_t squares = 0;
      corrector.apply<N, Fractions>(tile.packed_offset(spot), tile.offset(spot), sums, squares);
      sums.squares += static_cast<double>(squares);
    });
  }
};

template <int N, bool Fractions>
std::vector<CorrectionSums> correct_as(Domain& domain, const std::vector<Corrector>& correctors) {
  return launch_reduction("phasecast::device::correct", domain, static_cast<int>(correctors.size()),
                          CorrectKernel<N, Fractions>{{}, domain.jobs.upload(correctors), nullptr});
}

template <class T>
struct InterpolateKernel : FlatKernel {
  using Shared = NothingShared;

  Polynomial past;
  T* out;

  PHASECAST_POINTWISE void operator()(const Tile& tile, Shared& /*shared*/, int /*job*/) const {
    tile.each_owned([&](const Spot& spot) {
      const int cell = tile.packed_offset(spot);
      out[cell] = static_cast<T>(past.value(cell));
    });
  }
};

/// Its jobs are the fields.
struct MotionKernel : FlatKernel {
  using Shared = Vector<Motion, team_threads>;

  Cells<double> before;
  Cells<double> now;
  Cells<double> ahead;
  Motion* results;

  PHASECAST_POINTWISE void operator()(const Tile& tile, Shared& parts, int field) const {
    tile.reduce(Motion{}, parts, results, [&](const Spot& spot, Motion& most) {
      const int at = tile.offset(spot);
      most.note(before[field][at], now[field][at], ahead[field][at]);
    });
  }
};

template <class T, bool Packs>
struct BoxCopy {
  Cells<T> corner;
  Vector<Index, 3> size;
  Index slice_stride;
  Index row_stride;
  T* packed;

  PHASECAST_POINTWISE void operator()(Index value) const {
    const Index row = value / size[columns], slice = row / size[rows];
    T& cell = corner[static_cast<int>(slice / size[slices])]
                    [slice % size[slices] * slice_stride + row % size[rows] * row_stride + value % size[columns]];
    (Packs ? packed[value] : cell) = Packs ? cell : packed[value];
  }
};

template <class T, bool Packs>
void copy_box(const char* label, const Layout& layout, Cells<T> cells, int arrays, const Box& box, T* packed) {
  cells.first += layout.offset(box[slices].begin, box[rows].begin) + box[columns].begin;
  const Vector<Index, 3> size{box[slices].size(), box[rows].size(), box[columns].size()};
  Kokkos::parallel_for(label, Kokkos::RangePolicy<Kokkos::IndexType<Index>>(0, arrays * cells_in(box)),
                       BoxCopy<T, Packs>{cells, size, layout.slice_stride, layout.row_stride, packed});
}

}  // namespace

template <class T>
void pack(const Layout& layout, Cells<T> cells, int arrays, const Box& box, T* packed) {
  copy_box<T, true>("phasecast::device::pack", layout, cells, arrays, box, packed);
}

template <class T>
void unpack(const Layout& layout, Cells<T> cells, int arrays, const Box& box, T* packed) {
  copy_box<T, false>("phasecast::device::unpack", layout, cells, arrays, box, packed);
}

template void pack(const Layout&, Cells<float>, int, const Box&, float*);
template void pack(const Layout&, Cells<double>, int, const Box&, double*);
template void unpack(const Layout&, Cells<float>, int, const Box&, float*);
template void unpack(const Layout&, Cells<double>, int, const Box&, double*);

void predict(Domain& domain, const std::vector<Predictor>& predictors) {
  launch("phasecast::device::predict", domain.geometry(), static_cast<int>(predictors.size()),
         PredictKernel{{}, domain.jobs.upload(predictors)});
}

std::vector<CorrectionSums> correct(Domain& domain, const Model& kind, const std::vector<Corrector>& correctors) {
  const bool fractions = kind.needs_fractions();
  if (kind.fields() == 1) return (fractions ? correct_as<1, true> : correct_as<1, false>)(domain, correctors);
  return (fractions ? correct_as<2, true> : correct_as<2, false>)(domain, correctors);
}

template <class T>
void interpolate(Domain& domain, const Polynomial& polynomial, T* out) {
  launch("phasecast::device::interpolate", domain.geometry(), 1, InterpolateKernel<T>{{}, polynomial, out});
}

template void interpolate(Domain&, const Polynomial&, float*);
template void interpolate(Domain&, const Polynomial&, double*);

Motion motion(Domain& domain, int fields, Cells<double> before, Cells<double> now, Cells<double> ahead) {
  std::vector<Motion> each =
      launch_reduction("phasecast::device::motion", domain, fields, MotionKernel{{}, before, now, ahead, nullptr});
  each.front().merge(each.back());
  return each.front();
}

}  // namespace phasecast::device
