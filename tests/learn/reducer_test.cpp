#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "learn/train/mpi_reducer.hpp"
#include "learn/train/replays.hpp"
#include "tests/learn/gradient_parts.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/world.hpp"

namespace phasecast::learn {
namespace {

using test::world;

TEST(MpiReducer, GivesEveryRankTheSameSumWhereverTheBucketsEnd) {
  for (const std::size_t count : {0, 1, 63, 64, 65, 1000, 300'001}) {
    std::vector<float> values = gradients_of(world().rank(), count);
    MpiReducer reducer = count <= 1000 ? MpiReducer(world(), 64) : MpiReducer(world());
    sum(reducer, values);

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

TEST(Buckets, GiveTheSameBitsInWhateverOrderEachRankFinishesItsParts) {
  for (int seed = 0; seed < 30; ++seed) {
    const Parts parts = draw_parts(seed, 40);
    MpiReducer reducer(world(), 1 + seed * seed);
    std::vector<float> values(parts.total());
    Buckets buckets(reducer, values, parts.sizes);
    for (int round = 0; round < 2; ++round) {
      std::vector<float> own = gradients_of(world().rank() + 10 * round, values.size());
      std::ranges::fill(values, NAN);
      for (const std::size_t part : parts.order(world().rank() + 10 * round)) {
        std::ranges::copy(parts.of(own, part), parts.of(values, part).begin());
        buckets.mark_ready(part);
      }
      buckets.finish();
      sum(reducer, own);
      EXPECT_EQ(values, own) << seed;
    }
  }
}

struct Log final : Reducer {
  std::vector<std::size_t> sizes;
  int joins = 0;

  std::size_t bucket_values() const override { return 10; }
  void start_sum(std::span<float> bucket) override { sizes.push_back(bucket.size()); }
  void join() override { ++joins; }
  void agree(std::span<float> /*values*/) override {}
};

TEST(Buckets, LeaveAsSoonAsTheyAndAllLaterOnesAreComplete) {
  Log log;
  std::vector<float> values(43);
  Buckets buckets(log, values, {12, 8, 21, 2});
  buckets.mark_ready(3);
  buckets.mark_ready(1);
  EXPECT_THAT(log.sizes, testing::IsEmpty());
  buckets.mark_ready(2);
  EXPECT_THAT(log.sizes, testing::ElementsAre(3, 10, 10));
  EXPECT_THROW(buckets.finish(), std::logic_error);
  EXPECT_THROW(buckets.mark_ready(2), std::logic_error);
  buckets.mark_ready(0);
  EXPECT_THAT(log.sizes, testing::ElementsAre(3, 10, 10, 10, 10));
  EXPECT_EQ(log.joins, 0);
  buckets.finish();
  EXPECT_EQ(log.joins, 1);
}

TEST(Replays, RecordEachKeyOnceAfterItsPlainRunsAndOnlySoManyKeys) {
  std::string events;
  Replays replays([&](const Work& work) {
    events += '[';
    work();
    events += ']';
    return [&] { events += 'R'; };
  });
  const auto run = [&](Index key) { replays.run({key}, [&] { events += std::to_string(key); }); };
  for (const Index key : {1, 1, 2, 1, 1, 2, 2, 1, 2}) run(key);
  EXPECT_EQ(events, "112[1]R2[2]RR");
  for (Index key = 3; key <= static_cast<Index>(Replays::most_keys); ++key) run(key);
  events.clear();
  for (const Index key : {0, 0, 0, 0, 1}) run(key);
  EXPECT_EQ(events, "0000R");
}

TEST(ClaimGpu, TellsGpusApartHoweverTheRanksNumberThem) {
  const auto all_visible = [](int rank) { return Gpu{rank, std::to_string(rank)}; };
  EXPECT_EQ(claim_gpu(world(), all_visible).index, world().rank());
  const auto one_visible = [](int rank) { return Gpu{0, std::string{'\0', static_cast<char>(rank)}}; };
  EXPECT_EQ(claim_gpu(world(), one_visible).index, 0);
}

TEST(ClaimGpu, FailsOnAllRanksIfOneHasNoneOrTwoShare) {
  const auto last_lacks = [](int rank) {
    if (rank + 1 == world().size()) throw Error("no driver");
    return Gpu{rank, std::to_string(rank)};
  };
  EXPECT_THAT([&] { claim_gpu(world(), last_lacks); }, test::fails_with(ExitCode::failure, "no driver"));
  if (world().size() == 1) return;
  const auto too_few = [](int rank) { return Gpu{0, std::to_string(rank % (world().size() - 1))}; };
  EXPECT_THAT([&] { claim_gpu(world(), too_few); }, test::fails_with(ExitCode::failure, "a GPU of its own"));
}

}  // namespace
}  // namespace phasecast::learn
