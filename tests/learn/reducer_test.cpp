#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "learn/random.hpp"
#include "learn/train/mpi_reducer.hpp"
#include "tests/support/world.hpp"

namespace phasecast::learn {
namespace {

using test::world;

std::vector<float> gradients_of(int rank, std::size_t count) {
  Random random(rank, count);
  std::vector<float> values(count);
  for (float& value : values) value = static_cast<float>(random.normal());
  return values;
}

TEST(MpiReducer, GivesEveryRankTheSameSumWhereverTheBucketsEnd) {
  for (const std::size_t count : {0, 1, 63, 64, 65, 1000, 300'001}) {
    std::vector<float> values = gradients_of(world().rank(), count);
    (count <= 1000 ? MpiReducer(world(), 64) : MpiReducer(world())).sum(values);

    std::vector<double> errors(values.begin(), values.end());
    for (int rank = 0; rank < world().size(); ++rank) {
      const std::vector<float> part = gradients_of(rank, count);
      for (std::size_t i = 0; i < count; ++i) errors[i] -= part[i];
    }
    // At most three roundings of sums below 16.
    EXPECT_TRUE(std::ranges::all_of(errors, [](double error) { return std::abs(error) < 2e-6; })) << count;
    std::vector<float> largest = values;
    world().all_reduce<float>(largest, MPI_MAX);
    EXPECT_TRUE(largest == values) << count;
  }
}

}  // namespace
}  // namespace phasecast::learn
