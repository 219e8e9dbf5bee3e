#include <fstream>
#include <nlohmann/json.hpp>
#include <numeric>

#include "core/store/write_shard.hpp"
#include "learn/data/loader.hpp"
#include "learn/random.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/world.hpp"

namespace phasecast::learn {
namespace {

using testing::ElementsAre;

std::vector<double> every(double step, int count) {
  std::vector<double> times(count);
  for (int i = 0; i < count; ++i) times[i] = i * step;
  return times;
}

TrainingSettings between(double from, double to) {
  TrainingSettings training;
  training.from = from;
  training.to = to;
  return training;
}

TEST(Windows, AreAsManyAsThePapersAtEachInterval) {
  for (const auto& [interval, count] : {std::pair{10.0, 38U}, {20, 18}, {40, 8}}) {
    const std::vector<Window> windows = find_windows(every(10, 501), {.interval = interval}, between(500, 900));
    const auto stride = static_cast<std::size_t>(interval / 10);
    ASSERT_EQ(windows.size(), count);
    EXPECT_THAT(windows.front(), ElementsAre(50, 50 + stride, 50 + 2 * stride));
    EXPECT_EQ(windows.back().back(), 90 - stride);
  }
}

TEST(Windows, FollowStoredTimesNotFrameNumbers) {
  EXPECT_THAT(find_windows(std::vector<double>{0, 1, 10, 20, 25, 30, 50, 60}, {}, {}),
              ElementsAre(ElementsAre(0, 2, 3), ElementsAre(2, 3, 5)));
  EXPECT_EQ(find_windows(every(0.1, 100), {.interval = 0.3}, between(0.3, 3)).size(), 7U);
  TrainingSettings overlapping;
  overlapping.every = 10;
  EXPECT_EQ(find_windows(every(10, 20), {.input_frames = 1, .interval = 40}, overlapping).size(), 16U);
}

TEST(Sampler, DealsEachWindowOnceInBatchesOfOneSizeOverAnyRanks) {
  Random random(1, 0);
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<Extents> sizes(1 + random.below(40));
    for (Extents& size : sizes) size = {8, static_cast<Index>(8 + random.below(3)), 1};
    const int batch = 1 + static_cast<int>(random.below(8)), ranks = 1 + static_cast<int>(random.below(5));
    const Sampler sampler(sizes, batch, trial);
    const std::vector<Selection> epoch = sampler.epoch(trial);
    ASSERT_EQ(std::ssize(epoch), sampler.batches_per_epoch());
    Selection seen, all(sizes.size());
    for (const Selection& windows : epoch) {
      ASSERT_LE(std::ssize(windows), batch);
      for (const Index window : windows) ASSERT_EQ(sizes[window], sizes[windows[0]]);
      for (int rank = 0; rank < ranks; ++rank) std::ranges::copy(share(windows, rank, ranks), std::back_inserter(seen));
    }
    std::iota(all.begin(), all.end(), 0);
    ASSERT_TRUE(std::ranges::is_permutation(seen, all));
  }
}

TEST(Sampler, ShufflesBySeedAndEpochAlone) {
  const std::vector<Extents> sizes(38, {8, 8, 1});
  EXPECT_EQ(Sampler(sizes, 4, 1).epoch(3), Sampler(sizes, 4, 1).epoch(3));
  EXPECT_NE(Sampler(sizes, 4, 1).epoch(3), Sampler(sizes, 4, 1).epoch(4));
  EXPECT_NE(Sampler(sizes, 4, 1).epoch(3), Sampler(sizes, 4, 2).epoch(3));
}

TEST(BoundedCache, DropsTheLeastRecentlyUsed) {
  BoundedCache<char, char> cache(20);
  std::string made;
  for (const char key : std::string("abacab")) EXPECT_EQ(cache.get(key, 10, [&] { return (made += key).back(); }), key);
  EXPECT_EQ(made, "abcb");
}

class Loading : public testing::Test {
 protected:
  static constexpr Extents size{61, 47, 1};
  static constexpr std::size_t frame_bytes = 2 * volume(size) * sizeof(float);

  static Frame frame(int shard, std::size_t number) {
    Random random(shard, number);
    Frame result{size, 2, std::vector<float>(2 * volume(size))};
    for (float& value : result.values) value = static_cast<float>(random.uniform() / 2);
    return result;
  }

  WindowSet write_two_shards() {
    SimulationConfig config = read_simulation(Setting());
    config.grid.size = size;
    const Paths files{scratch / "0.h5", scratch / "1.h5"};
    for (const int shard : {0, 1}) {
      write_shard(test::alone(), files[shard], config, {{"kind", "test"}}, 30, [&](const FrameSink& sink) {
        for (int number = 0; number < 30; ++number) sink(10 * number, frame(shard, number).values);
        return Json::object();
      });
    }
    return index_windows(test::alone(), files, encoding, {}, {});
  }

  test::Scratch scratch;
  Encoding encoding{Representation::pictures, 2};
  WindowSet set = write_two_shards();
};

TEST_F(Loading, GivesPicturesOfTheInputsAndOfTheFrameAfterThem) {
  const Batch batch = Loader(encoding, 0).load(set, {28 + 5, 2});
  const Index cells = volume(size), cell = 100;
  const auto expect_pixel = [&](const std::vector<float>& images, Index image, const Frame& source) {
    const float a = source.field(0)[cell], b = source.field(1)[cell];
    EXPECT_THAT(std::span(images).subspan(3 * (image * cells + cell), 3),
                ElementsAre(testing::FloatNear(1 - a - b, 1e-6F), a, b));
  };
  expect_pixel(batch.inputs, 0, frame(1, 5));
  expect_pixel(batch.inputs, 1, frame(0, 2));
  expect_pixel(batch.inputs, 2, frame(1, 6));
  expect_pixel(batch.inputs, 3, frame(0, 3));
  expect_pixel(batch.targets, 0, frame(1, 7));
  expect_pixel(batch.targets, 1, frame(0, 4));
}

TEST_F(Loading, PrefetchedBatchesEqualSerialOnesWithinTheCachesBound) {
  const std::size_t bound = 8 * frame_bytes;
  Loader ahead(encoding, bound), serial(encoding, 0);
  for (const Selection& windows : Sampler(set.sizes, 3, 1).epoch(0)) {
    ahead.prefetch(set, windows);
    const Batch expected = serial.load(set, windows);  // In HDF5 at the same time as the other thread.
    ASSERT_TRUE(ahead.load(set, windows) == expected);
    ASSERT_LE(ahead.cached_bytes(), bound);
  }
  ahead.prefetch(set, {1});
  EXPECT_TRUE(ahead.load(set, {2}) == serial.load(set, {2}));
}

TEST_F(Loading, ReadsAtMostTwiceAWindowsSize) {
  const auto bytes_read = [] {
    std::string label;
    std::size_t bytes = 0;
    std::ifstream("/proc/self/io") >> label >> bytes;
    return bytes;
  };
  const std::size_t before = bytes_read();
  Loader(encoding, 0).load(set, {13});
  EXPECT_THAT(bytes_read() - before, testing::AllOf(testing::Ge(3 * frame_bytes), testing::Le(6 * frame_bytes)));
}

TEST_F(Loading, DecodingUndoesEncoding) {
  for (const Representation representation : {Representation::pictures, Representation::compositions}) {
    for (const int fields : {1, 2}) {
      Frame original = frame(0, 0);
      original.fields = fields;
      original.values.resize(fields * volume(size));
      const Encoding map{representation, fields};
      EXPECT_LT(mean_squared_error(map.decode(map.encode(original), size).values, original.values), 1e-14);
    }
  }
}

}  // namespace
}  // namespace phasecast::learn
