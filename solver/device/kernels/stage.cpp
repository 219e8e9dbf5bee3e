// The kernel where a run spends its time. A team does a stage's three sweeps over its tile, and the
// potentials and residuals between them exist only in shared memory.

#include "solver/device/kernels.hpp"
#include "solver/device/kernels/launch.hpp"

namespace phasecast::device {
namespace {

/// value(spot) at a cell and its neighbours, in the order that Stage asks for.
template <int Dim, class Value>
PHASECAST_POINTWISE Star<float, Dim> star(const Spot& spot, const Value& value) {
  const auto side = [&](int by) {
    return tabulate<Dim>([&](int axis) { return value(moved(spot, axis == Dim - 1 ? columns : axis, by)); });
  };
  return {value(spot), side(-1), side(1)};
}

template <int Dim, int N, bool Variable>
struct StageKernel {
  using Tile = std::conditional_t<Dim == 2, device::Tile<16, 1, 64>, device::Tile<8, 8, 16>>;
  static constexpr int teams_per_sm = Variable ? 3 : 4;

  struct Shared {
    Tile::template Patch<float, N, 2> mu;
    Tile::template Patch<float, N, 1> residual;
  };

  const StageJob* jobs;
  int number;

  PHASECAST_POINTWISE void operator()(const Tile& tile, Shared& shared, int job) const {
    Stage stage = jobs[job].common;
    stage.momentum = jobs[job].coefficients[number][0];
    stage.weight = jobs[job].coefficients[number][1];
    if (number % 2 == 1) {
      stage.x = jobs[job].common.older;
      stage.older = jobs[job].common.x;
    }
    if (number == 0) {
      tile.template each_cell<1>([&](const Spot& spot) { keep(shared.residual, spot, right_side(stage, tile, spot)); });
      update<true>(stage, tile, shared);
    } else {
      write_potentials(stage, tile, shared);
      write_residuals(stage, tile, shared);
      update<false>(stage, tile, shared);
    }
  }

  template <class Patch>
  PHASECAST_POINTWISE static void keep(Patch& patch, const Spot& spot, const Vector<float, N>& values) {
    PHASECAST_UNROLL
    for (int f = 0; f < N; ++f) patch(f, spot) = values[f];
  }

  PHASECAST_POINTWISE static Star<float, Dim> star_in(const float* array, const Tile& tile, const Spot& spot) {
    return star<Dim>(spot, [&](const Spot& at) { return fetch(array + tile.offset(at)); });
  }

  PHASECAST_POINTWISE static Vector<float, N> right_side(const Stage& stage, const Tile& tile, const Spot& spot) {
    return tabulate<N>([&](int f) { return fetch(stage.system[LinearSystem::residual() + f] + tile.offset(spot)); });
  }

  PHASECAST_POINTWISE static void write_potentials(const Stage& stage, const Tile& tile, Shared& shared) {
    tile.template each_cell<2>([&](const Spot& spot) {
      const auto curvature = tabulate<2 * N - 1>([&](int entry) {
        return fetch(stage.system[LinearSystem{N, Variable}.curvature() + entry] + tile.offset(spot));
      });
      const auto x = tabulate<N>([&](int f) { return star_in(stage.x[f], tile, spot); });
      keep(shared.mu, spot, stage.potentials(curvature, x));
    });
  }

  PHASECAST_POINTWISE static void write_residuals(const Stage& stage, const Tile& tile, Shared& shared) {
    tile.template each_cell<1>([&](const Spot& spot) {
      const Vector<float, N> right = right_side(stage, tile, spot);
      const auto base = tabulate<N>([&](int f) { return right[f] - fetch(stage.x[f] + tile.offset(spot)); });
      const auto mu =
          tabulate<N>([&](int f) { return star<Dim>(spot, [&](const Spot& at) { return shared.mu(f, at); }); });
      const auto mobility = [&](int entry) {
        return star_in(stage.system[LinearSystem{N, Variable}.mobility() + entry], tile, spot);
      };
      keep(shared.residual, spot, stage.add_flux<Variable>(base, mu, mobility));
    });
  }

  /// The residual, smoothed along the axes up to `Axis`.
  template <int Axis>
  PHASECAST_POINTWISE static float smoothed(const Stage& stage, Shared& shared, int f, const Spot& spot) {
    if constexpr (Axis < 0) {
      return shared.residual(f, spot);
    } else {
      constexpr int earlier = Axis == columns && Dim == 2 ? slices : Axis - 1;
      const auto three =
          tabulate<3>([&](int place) { return smoothed<earlier>(stage, shared, f, moved(spot, Axis, place - 1)); });
      return stage.smooth(three[0], three[1], three[2]);
    }
  }

  template <bool First>
  PHASECAST_POINTWISE static void update(const Stage& stage, const Tile& tile, Shared& shared) {
    tile.each_owned([&](const Spot& spot) {
      const int at = tile.offset(spot);
      const auto next = tabulate<N>([&](int f) {
        const float coasted = First ? 0.0F : stage.coast(fetch(stage.x[f] + at), stage.older[f][at]);
        return stage.next_iterate(coasted, smoothed<columns>(stage, shared, f, spot));
      });
      PHASECAST_UNROLL
      for (int f = 0; f < N; ++f) {
        if (First) stage.x[f][at] = 0;
        stage.older[f][at] = next[f];
      }
    });
  }
};

template <int Dim, int N>
void run_as(const Geometry& block, bool variable, const StageJob* jobs, int count, int number) {
  constexpr const char* label = "phasecast::device::stage";
  if (variable) return launch(label, block, count, StageKernel<Dim, N, true>{jobs, number});
  launch(label, block, count, StageKernel<Dim, N, false>{jobs, number});
}

}  // namespace

void run_stage(const Domain& domain, const LinearSystem& system, const StageJob* jobs, int count, int number) {
  const auto run = domain.layout().dimensions == 2 ? (system.fields == 1 ? run_as<2, 1> : run_as<2, 2>)
                                                   : (system.fields == 1 ? run_as<3, 1> : run_as<3, 2>);
  run(domain.geometry(), system.variable_mobility, jobs, count, number);
}

}  // namespace phasecast::device
