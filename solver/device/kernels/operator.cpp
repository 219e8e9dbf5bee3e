// The right-hand side in double. A team does both sweeps over its tile, with the potentials in shared memory.

#include "solver/device/kernels.hpp"
#include "solver/device/kernels/launch.hpp"
#include "solver/operator/cell_operator.hpp"
#include "solver/operator/dispatch.hpp"

namespace phasecast::device {
namespace {

/// value(spot) at a cell and its neighbours, in the order of star_at.
template <int Dim, class Value>
PHASECAST_POINTWISE Star<double, Dim> star(const Spot& spot, const Value& value) {
  const auto side = [&](int by) {
    return tabulate<Dim>([&](int axis) { return value(moved(spot, axis == 0 ? columns : axis - 1, by)); });
  };
  return {value(spot), side(-1), side(1)};
}

template <class Cell, int Dim>
struct Rate {
  using Tile = std::conditional_t<Dim == 2, device::Tile<8, 1, 64>, device::Tile<4, 4, 16>>;
  using Patch = Tile::template Patch<double, Cell::intermediates, 1>;
  using Values = Vector<double, Cell::n>;

  Cell cell;
  Cells<double> c;
  double scale;

  PHASECAST_POINTWISE void write_potentials(const Tile& tile, Patch& patch) const {
    tile.template each_cell<1>([&](const Spot& spot) {
      const auto stars = tabulate<Cell::n>(
          [&](int f) { return star<Dim>(spot, [&](const Spot& at) { return fetch(c[f] + tile.offset(at)); }); });
      cell.potentials(stars, [&](int array, double value) { patch(array, spot) = value; });
    });
  }

  /// out = base + scale F
  template <class T>
  PHASECAST_POINTWISE void add(Patch& patch, const Spot& spot, int offset, Cells<T> base, Cells<T> out) const {
    const Values sum =
        cell.add_rate(tabulate<Cell::n>([&](int f) { return static_cast<double>(base[f][offset]); }), scale,
                      [&](int array) { return star<Dim>(spot, [&](const Spot& at) { return patch(array, at); }); });
    PHASECAST_UNROLL
    for (int f = 0; f < Cell::n; ++f) out[f][offset] = static_cast<T>(sum[f]);
  }
};

template <class Cell, int Dim>
struct EulerKernel {
  using Tile = Rate<Cell, Dim>::Tile;
  using Shared = Rate<Cell, Dim>::Patch;
  static constexpr int teams_per_sm = 2;

  Rate<Cell, Dim> rate;
  Cells<double> out;

  PHASECAST_POINTWISE void operator()(const Tile& tile, Shared& patch, int /*job*/) const {
    rate.write_potentials(tile, patch);
    tile.each_owned([&](const Spot& spot) { rate.add(patch, spot, tile.offset(spot), rate.c, out); });
  }
};

template <class Cell, int Dim>
struct LineariseKernel {
  using Tile = Rate<Cell, Dim>::Tile;
  using Bounds = Cell::Bounds;
  static constexpr int teams_per_sm = 2;

  struct Shared {
    Rate<Cell, Dim>::Patch patch;
    Vector<Bounds, team_threads> parts;
  };

  struct Job {
    Rate<Cell, Dim> rate;
    Cells<float> system;
    Bounds start;
  };

  const Job* jobs;
  Bounds* results;

  PHASECAST_POINTWISE void operator()(const Tile& tile, Shared& shared, int job) const {
    const Rate<Cell, Dim> rate = jobs[job].rate;
    const Cells<float> system = jobs[job].system;
    rate.write_potentials(tile, shared.patch);
    tile.reduce(jobs[job].start, shared.parts, results, [&](const Spot& spot, Bounds& bounds) {
      const int at = tile.offset(spot);
      rate.add(shared.patch, spot, at, system, system);
      rate.cell.coefficients(rate.c.template at<Cell::n>(at), bounds,
                             [&](int array, float value) { system[array][at] = value; });
    });
  }
};

template <class Cell>
struct BoundsKernel {
  using Tile = FlatTile;
  using Bounds = Cell::Bounds;
  using Shared = Vector<Bounds, team_threads>;
  static constexpr int teams_per_sm = 2;

  Cell cell;
  Cells<double> c;
  Bounds start;
  Bounds* results;

  PHASECAST_POINTWISE void operator()(const Tile& tile, Shared& parts, int /*job*/) const {
    tile.reduce(start, parts, results, [&](const Spot& spot, Bounds& bounds) {
      cell.coefficients(c.template at<Cell::n>(tile.offset(spot)), bounds, [](int, float) {});
    });
  }
};

template <class Cell, int Dim>
std::vector<DecayRates> linearise_as(Domain& domain, const std::vector<Linearisation>& jobs) {
  using Kernel = LineariseKernel<Cell, Dim>;
  std::vector<typename Kernel::Job> table;
  for (const Linearisation& job : jobs) {
    const Cell cell(*job.alloy.model, job.alloy.spacing);
    table.push_back({{cell, job.alloy.c, job.scale}, job.system, typename Cell::Bounds(cell.units)});
  }
  const auto bounds = launch_reduction("phasecast::device::linearise", domain, static_cast<int>(jobs.size()),
                                       Kernel{domain.jobs.upload(table), nullptr});
  std::vector<DecayRates> rates(jobs.size());
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    rates[job] = bounds[job].over(domain.ranks(), Dim, table[job].rate.cell.units);
  }
  return rates;
}

}  // namespace

std::vector<DecayRates> linearise(Domain& domain, const std::vector<Linearisation>& jobs) {
  return dispatch<std::vector<DecayRates>>(
      *jobs.front().alloy.model, domain.layout().dimensions,
      [&]<class Energy, class Mobile, class Dim>(const Energy&, const Mobile&, Dim) {
        return linearise_as<CellOperator<Energy, Mobile>, Dim::value>(domain, jobs);
      });
}

void euler_step(Domain& domain, const Alloy& alloy, double scale, Cells<double> out) {
  dispatch<void>(*alloy.model, domain.layout().dimensions,
                 [&]<class Energy, class Mobile, class Dim>(const Energy&, const Mobile&, Dim) {
                   using Cell = CellOperator<Energy, Mobile>;
                   launch("phasecast::device::euler", domain.geometry(), 1,
                          EulerKernel<Cell, Dim::value>{{Cell(*alloy.model, alloy.spacing), alloy.c, scale}, out});
                 });
}

DecayRates decay_rates(Domain& domain, const Alloy& alloy) {
  return dispatch<DecayRates>(*alloy.model, domain.layout().dimensions,
                              [&]<class Energy, class Mobile>(const Energy&, const Mobile&, int dimensions) {
                                using Cell = CellOperator<Energy, Mobile>;
                                const Cell cell(*alloy.model, alloy.spacing);
                                const BoundsKernel<Cell> kernel{cell, alloy.c, typename Cell::Bounds(cell.units),
                                                                nullptr};
                                return launch_reduction("phasecast::device::bounds", domain, 1, kernel)
                                    .front()
                                    .over(domain.ranks(), dimensions, cell.units);
                              });
}

}  // namespace phasecast::device
