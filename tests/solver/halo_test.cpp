#include "solver/grid/halo.hpp"

#include <random>

#include "tests/solver/trial.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/world.hpp"

namespace phasecast::test {
namespace {

Grid random_grid(std::mt19937_64& random) {
  Grid grid{.dimensions = 2 + static_cast<int>(random() % 2), .size = {1, 1, 1}};
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    grid.size[axis] = 2 + static_cast<Index>(random() % 20);
    grid.boundary[axis] = random() % 2 == 0 ? Boundary::periodic : Boundary::no_flux;
  }
  grid.size[random() % grid.dimensions] += 12;
  return grid;
}

Index folded(Index index, Index size, Boundary boundary) {
  while (index < 0 || index >= size) {
    const Index wrapped = index < 0 ? index + size : index - size,
                mirrored = index < 0 ? -1 - index : 2 * size - 1 - index;
    index = boundary == Boundary::periodic ? wrapped : mirrored;
  }
  return index;
}

TEST(Halo, EveryGhostHoldsTheGlobalIndexOfItsImage) {
  std::mt19937_64 random(3);
  for (int trial = 0; trial < 60; ++trial) {
    const Grid grid = random_grid(random);
    const Partition partition = problem_on(world(), {}, grid).partition;
    EXPECT_EQ(world().reduced(partition.owned().cells(), MPI_SUM), grid.cells());
    const Index depth = world().size() == 1 ? 1 + trial % 7 : std::max<Index>(3, partition.thinnest());
    const Layout layout(partition.owned(), grid.dimensions, depth);
    std::vector<double> indices(2 * grid.cells());
    std::iota(indices.begin(), indices.end(), 0);
    const Field<double> field("phasecast::test", layout, 2);
    field.load(part_of(indices, grid, partition.owned()));
    Halo(world(), partition, layout).fill(field, depth);

    Index wrong = 0;
    each_row(layout.box(depth), [&](Index slice, Index row) {
      for (Index column = -depth; column < layout.size[columns] + depth; ++column) {
        const Extents local = grid.dimensions == 3 ? Extents{slice, row, column} : Extents{slice, column, 0};
        Index expected = 1;
        for (int axis = 0; axis < 3; ++axis) {
          expected = expected * grid.size[axis] +
                     folded(local[axis] + partition.owned().offset[axis], grid.size[axis], grid.boundary[axis]);
        }
        wrong += field.cells()[1][layout.offset(slice, row) + column] != static_cast<double>(expected) ? 1 : 0;
      }
    });
    EXPECT_EQ(wrong, 0) << describe(grid);
  }
}

TEST(Partition, RefusesBlocksThinnerThanAStagesReach) {
  EXPECT_THAT([] { Partition(Grid{.size = {8, 8, 1}}, 3, 0); }, refuses("8 x 8", "fewer ranks"));
  EXPECT_EQ(Partition(Grid{.size = {8, 8, 1}}, 4, 3).owned().offset, (Extents{4, 4, 0}));
}

}  // namespace
}  // namespace phasecast::test
