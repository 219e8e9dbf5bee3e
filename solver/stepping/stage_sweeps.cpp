// Each stage of a group covers `reach` fewer ghost cells than the one before, so the group needs one
// halo exchange. It works in place on tiles that lean back by `reach` per stage, which keeps a tile in
// cache for the whole group and computes nothing twice. Threads take slabs that narrow stage by stage,
// and then the wedges between them.

#include "solver/stepping/stage_sweeps.hpp"

#include <algorithm>
#include <utility>

namespace phasecast {
namespace {

constexpr Index reach = Stage::reach;

/// Part `number` of `count` nearly equal parts of `base`, leant back by `lean`, within `allowed`.
Interval tile_range(Interval base, Index number, Index count, Index unit, Index lean, Interval allowed) {
  const auto cut = [&](Index at) { return base.begin + base.size() / unit * at / count * unit - lean; };
  return {number == 0 ? allowed.begin : std::max(allowed.begin, cut(number)),
          number + 1 == count ? allowed.end : std::min(allowed.end, cut(number + 1))};
}

}  // namespace

Blocking Blocking::choose(const Partition& partition, const LinearSystem& system) {
  // Ghost cells are computed twice, so a group is as long as keeps them to a few per cent.
  const Index stages = std::clamp<Index>(partition.thinnest() / 128 - 2, 1, 16);
  // A tile's rows of intermediates fit a first-level cache, and in 2D the tile a second-level one.
  const Index tile_columns = 36 * line / system.fields;
  return {static_cast<int>(stages), {partition.grid().dimensions == 2 ? 48 : 16, 128, tile_columns}};
}

StageSweeps::StageSweeps(const Model& model, const Layout& layout, double spacing, const Blocking& blocking, Halo& halo)
    : layout_(layout),
      blocking_(blocking),
      halo_(halo),
      kernel_(stage_kernel(LinearSystem::of(model), layout.dimensions)),
      units_(ReducedUnits::of(model, spacing)),
      x_("phasecast::stages::x", layout, model.fields()),
      older_("phasecast::stages::older", layout, model.fields()),
      scratch_size_(stage_scratch(model.fields(), layout.has(rows) ? blocking.tile[rows] : 0,
                                  std::min(blocking.tile[columns] + line * blocking.stages, layout.row_stride))),
      scratch_("phasecast::stages::scratch", scratch_size_ * thread_count()) {}

const Field<float>& StageSweeps::solve(const ChebyshevPlan& plan, double gamma, const Field<float>& system) {
  const Index count = std::ssize(plan.stages), groups = (count + blocking_.stages - 1) / blocking_.stages;
  halo_.fill(system, reach * ((count + groups - 1) / groups) - 1);
  Stage stage = Stage::common(plan, gamma, units_, system.cells());
  for (Index group = 0; group < groups; ++group) {
    const Interval members{count * group / groups, count * (group + 1) / groups};
    if (group > 0) halo_.fill(x_, reach * members.size());
    if (group > 0 && members.size() > 1) halo_.fill(older_, reach * (members.size() - 1));
    group_.clear();
    for (Index number = members.begin; number < members.end; ++number) {
      stage.x = x_.cells();
      stage.older = older_.cells();
      stage.first = number == 0;
      stage.momentum = static_cast<float>(plan.stages[number].momentum);
      stage.weight = static_cast<float>(plan.stages[number].weight);
      group_.push_back(stage);
      std::swap(x_, older_);
    }
    run_group(group_);
  }
  return x_;
}

void StageSweeps::run_group(std::span<const Stage> group) {
  const Index stages = std::ssize(group);
  Box all = layout_.box(reach * (stages - 1));
  all[columns] = layout_.padded_columns();
  const int slabs = slab_count(all, 2 * reach * stages);
  for_each_task("phasecast::stages::slabs", slabs,
                [&](int slab) { run_wedge(group, {slab_of(all, slab, slabs), reach, -reach}, slab); });
  if (slabs == 1 || stages == 1) return;
  for_each_task("phasecast::stages::seams", slabs - 1, [&](int seam) {
    Box between = slab_of(all, seam, slabs);
    between[slices].begin = between[slices].end;
    run_wedge(group, {between, -reach, reach}, seam);
  });
}

void StageSweeps::run_wedge(std::span<const Stage> group, const Wedge& wedge, int thread) const {
  const Box& base = wedge.base;
  const auto tiles_along = [&](int axis) {
    return std::max<Index>(1, (base[axis].size() + blocking_.tile[axis] - 1) / blocking_.tile[axis]);
  };
  const Extents tiles{group.size() == 1 ? 1 : tiles_along(slices), tiles_along(rows), tiles_along(columns)};
  for (Index number = 0; number < volume(tiles); ++number) {
    const Extents place{number % tiles[slices], number / tiles[slices] % tiles[rows],
                        number / tiles[slices] / tiles[rows]};
    for (Index stage = 0; stage < std::ssize(group); ++stage) {
      const Interval slice_range{base[slices].begin + stage * wedge.begin_shift,
                                 base[slices].end + stage * wedge.end_shift};
      const Interval row_range = base[rows].grown(layout_.has(rows) ? -reach * stage : 0);
      const Box tile{tile_range(base[slices], place[slices], tiles[slices], 1, reach * stage, slice_range),
                     tile_range(base[rows], place[rows], tiles[rows], 1, reach * stage, row_range),
                     tile_range(base[columns], place[columns], tiles[columns], line, line * stage, base[columns])};
      if (std::ranges::any_of(tile, &Interval::empty)) continue;
      kernel_(group[stage], layout_, tile, scratch_.data() + thread * scratch_size_);
    }
  }
}

}  // namespace phasecast
