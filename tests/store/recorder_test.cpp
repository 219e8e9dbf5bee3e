#include <random>
#include <set>

#include "core/analysis/measures.hpp"
#include "core/analysis/structure_factor.hpp"
#include "core/files.hpp"
#include "core/store/shard.hpp"
#include "core/store/write_shard.hpp"
#include "tests/analysis/fields.hpp"
#include "tests/store/synthetic.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/world.hpp"

namespace phasecast::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

const std::string ternary = "{grid: {size: [13, 9]}, time: {end: 10, save_every: 1}}";
const std::string binary_3d =
    "{model: {kind: binary}, grid: {size: [5, 6, 7], boundary: {y: no_flux}}, time: {end: 6.5, save_every: 1}}";

std::set<std::string> names_in(const fs::path& folder) {
  world().barrier();
  std::set<std::string> names;
  for (const auto& entry : fs::directory_iterator(folder)) names.insert(entry.path().filename());
  world().barrier();
  return names;
}

void expect_equal(const SolverState& found, const SolverState& expected) {
  EXPECT_EQ(found.fields, expected.fields);
  EXPECT_EQ(found.history, expected.history);
  EXPECT_EQ(found.controller, expected.controller);
}

// The references are computed here on one rank, so equality shows that no bit depends on the partition.
void expect_frames(const Shard& shard, const SimulationConfig& config) {
  const Block whole{.size = config.grid.size};
  Spectrum spectrum(config.grid);
  const std::vector<double> energies = shard.free_energy(), sizes = shard.domain_size();
  for (std::size_t frame = 0; frame < shard.frames(); ++frame) {
    const std::vector<float> values = values_at<float>(shard.times()[frame], config.model.fields(), whole);
    EXPECT_EQ(shard.read(frame).values, values);
    EXPECT_EQ(energies[frame], free_energy(config.model, config.grid, values));
    EXPECT_EQ(sizes[frame], spectrum.domain_size(std::span(values).first(whole.cells())));
  }
}

void expect_whole_run(const fs::path& file, const SimulationConfig& config) {
  const Shard shard(file);
  const Block block = block_of(world(), config.grid);
  EXPECT_EQ(shard.times(), config.schedule.times());
  EXPECT_EQ(shard.configuration(), resolved(config));
  EXPECT_EQ(shard.counts()["steps"], 7);
  expect_frames(shard, config);
  expect_equal(shard.read_state(block), state_at(config.schedule.end, shard.fields(), block));
  EXPECT_EQ(shard.read_block(shard.frames() - 1, block), values_at<double>(config.schedule.end, shard.fields(), block));
  EXPECT_THAT(shard.read_block(0, block), testing::ElementsAreArray(values_at<float>(0, shard.fields(), block)));
  EXPECT_THAT(names_in(file.parent_path()), ElementsAre("run.h5", "run.xdmf"));
}

template <class T>
void flip_a_bit_of(const std::vector<T>& values, const fs::path& file) {
  world().on_root([&] {
    std::string bytes = read_file(file);
    bytes.at(bytes.find(reinterpret_cast<const char*>(values.data()), 0, 16)) ^= 1;
    write_file(file, bytes);
  });
}

class Recording : public testing::Test {
 protected:
  Scratch scratch;
  fs::path out = scratch / "new folder/run.h5";
  fs::path work = scratch / "new folder/run.h5.work";
  SimulationConfig config = configure(ternary);
  Block whole{.size = config.grid.size};
};

TEST_F(Recording, WritesWhatItWasGiven) {
  for (const std::string& yaml : {ternary, binary_3d}) {
    for (const char* compression : {"output.compression=0", "output.compression=4"}) {
      config = configure(yaml, {compression});
      Session session(world(), config, out);
      EXPECT_FALSE(session.recorder.complete());
      EXPECT_FALSE(session.recorder.take_state());
      session.record_until(3);
      EXPECT_FALSE(fs::exists(out));
      session.finish();
      expect_whole_run(out, config);
      EXPECT_TRUE(Session(world(), config, out).recorder.complete());
      world().on_root([&] { fs::remove(out); });
    }
  }
}

TEST_F(Recording, KeepsMoreFramesThanOneBatchOfRecords) {
  config = configure(ternary, {"grid.size=[4, 4]", "time.end=1100"});
  Session(world(), config, out).finish();
  expect_whole_run(out, config);
}

TEST_F(Recording, WritesFramesTooLargeForEveryRankToTakeOne) {
  config = configure(ternary, {"model.kind=binary", "grid.size=[1250, 1000]", "time.end=2"});
  Session(world(), config, out).checkpoint_at(1);
  Session(world(), config, out).finish();
  expect_frames(Shard(out), config);
}

TEST_F(Recording, ResumesAfterAnyStopsOnAnyRankCount) {
  std::mt19937 random = seeded(5);
  for (const char* compression : {"output.compression=0", "output.compression=1"}) {
    config = configure(ternary, {"time.end=20", compression});
    std::optional<std::size_t> saved;
    const auto stint = [&](const Communicator& ranks, std::size_t until) {
      Session session(ranks, config, out);
      EXPECT_EQ(session.recorder.frames(), saved.value_or(0));
      const std::optional<SolverState> state = session.recorder.take_state();
      EXPECT_EQ(state.has_value(), saved.has_value());
      if (state && saved) expect_equal(*state, session.state(static_cast<double>(*saved)));
      session.checkpoint_at(until);
      session.record_until(std::min<std::size_t>(until + 5, 21));  // These are lost.
    };
    for (std::size_t until = 0; until <= 21; until += random() % 6) {
      random() % 2 == 0 ? stint(world(), until) : world().on_root([&] { stint(alone(), until); });
      saved = until;
    }
    Session(world(), config, out).finish();
    expect_whole_run(out, config);
    world().on_root([&] { fs::remove(out); });
  }
}

TEST_F(Recording, NeverWritesAgainWhatACheckpointCovers) {
  Session session(world(), config, out);
  session.checkpoint_at(4);
  const std::set<std::string> names = names_in(work);
  ASSERT_THAT(names, ElementsAre("checkpoint", testing::StartsWith("frames-0-")));
  const std::string before = read_file(work / *names.rbegin());
  session.checkpoint_at(8);
  session.checkpoint_at(8);
  EXPECT_EQ(read_file(work / *names.rbegin()), before);
  EXPECT_EQ(names_in(work).size(), 3);
  session.finish();
  expect_whole_run(out, config);
}

TEST_F(Recording, ExtendsAShardAndDropsAnEndThatIsOffTheSchedule) {
  Session(world(), configure(ternary, {"time.end=3"}), out).finish();
  const std::string digest = Shard(out).frame_digest(2);
  Session second(world(), configure(ternary, {"time.end=5.5"}), out);
  EXPECT_EQ(second.recorder.frames(), 4);
  expect_equal(second.recorder.take_state().value_or(SolverState{}), second.state(3));
  second.finish();
  Session(world(), configure(ternary, {"time.end=7.5"}), out).checkpoint_at(9);
  EXPECT_TRUE(Session(world(), second.config, out).recorder.complete());
  Session last(world(), config, out);
  EXPECT_EQ(last.recorder.frames(), 8);
  last.finish();
  expect_whole_run(out, config);
  EXPECT_EQ(Shard(out).frame_digest(2), digest);
}

TEST_F(Recording, ClearsACheckpointThatItsShardHasOvertaken) {
  Session(world(), config, out).checkpoint_at(5);
  world().on_root([&] { fs::copy(work, scratch / "saved"); });
  Session(world(), config, out).finish();
  world().on_root([&] { fs::copy(scratch / "saved", work); });
  EXPECT_TRUE(Session(world(), config, out).recorder.complete());
  world().barrier();
  expect_whole_run(out, config);
}

TEST_F(Recording, RefusesOtherSettingsByKey) {
  const auto expect_refusals = [&] {
    const auto opening = [&](const std::vector<std::string>& overrides) {
      return [=, this] { const Session session(world(), configure(ternary, overrides), out); };
    };
    EXPECT_THAT(opening({"model.chi.AB=3", "initial.seed=2", "time.end=20"}),
                refuses("run.h5", "model.chi.AB is 3.5 there and 3.0 here", "initial.seed"));
    EXPECT_THAT(opening({"time.end=9"}), refuses("time.end is 10.0 there and 9.0 here"));
  };
  Session(world(), config, out).checkpoint_at(2);
  expect_refusals();
  Session(world(), config, out).finish();
  expect_refusals();
  expect_whole_run(out, config);
}

TEST_F(Recording, KnowsAnInitialFileByItsContents) {
  Session(world(), configure(ternary, {"initial.file=/a/start.npy"}), out, "abc").finish();
  config = configure(ternary, {"initial.file=/b/moved.npy"});
  EXPECT_TRUE(Session(world(), config, out, "abc").recorder.complete());
  EXPECT_THAT([&] { const Session session(world(), config, out, "abd"); }, refuses("initial.file_digest"));
}

TEST_F(Recording, RefusesOutputsThatItCannotOrMustNotWrite) {
  const auto opening = [&](const fs::path& file) {
    return [=, this] { const Session session(world(), config, file); };
  };
  world().on_root([&] { write_file(scratch / "thesis.h5", "precious"); });
  EXPECT_THAT(opening(scratch / "thesis.h5"), refuses("thesis.h5", "not a PhaseCast shard"));
  EXPECT_THAT(opening(scratch / "thesis.h5/run.h5"), refuses("thesis.h5", "cannot create"));
  EXPECT_THAT(opening(scratch.path()), refuses("is not a file"));
  EXPECT_EQ(read_file(scratch / "thesis.h5"), "precious");
  {
    const Session first(world(), config, out);
    EXPECT_THAT(opening(out), refuses("is being written by process"));
  }
  config = configure(ternary, {"grid.size=[20000, 20000]", "time.end=900000"});
  EXPECT_THAT(opening(out), refuses("B free"));
  EXPECT_THAT(names_in(out.parent_path()), testing::IsEmpty());
}

TEST_F(Recording, NamesADamagedCheckpoint) {
  Session(world(), config, out).checkpoint_at(4);
  const fs::path piece = work / *names_in(work).rbegin();
  flip_a_bit_of(values_at<float>(3, 2, whole), piece);
  EXPECT_THAT([&] { Session(world(), config, out).finish(); }, refuses(piece.string(), "checksum", "delete"));
  flip_a_bit_of(state_at(4, 2, whole).fields, work / "checkpoint");
  EXPECT_THAT([&] { Session(world(), config, out).recorder.take_state(); }, refuses("checkpoint is damaged", "delete"));
  world().on_root([&] { fs::resize_file(piece, 3000); });
  EXPECT_THAT([&] { const Session session(world(), config, out); }, refuses(piece.string(), "delete"));
  EXPECT_FALSE(fs::exists(out));
}

TEST_F(Recording, RefusesToExtendADamagedShardBeforeAnyWork) {
  Session(world(), configure(ternary, {"time.end=3"}), out).finish();
  flip_a_bit_of(values_at<float>(1, 2, whole), out);
  EXPECT_THAT([&] { Session(world(), config, out).recorder.take_state(); }, refuses("run.h5", "time 1", "checksum"));
}

TEST_F(Recording, KeepsDivergedFramesOutsideTheData) {
  Session session(world(), config, scratch / "set/data/train/run.h5");
  session.checkpoint_at(2);
  session.record_until(5);
  const Shard kept(session.recorder.keep_diverged("NaN at 4.5"));
  EXPECT_EQ(kept.path(), scratch / "set/diverged/train/run.h5.diverged");
  EXPECT_EQ(kept.origin()["why"], "NaN at 4.5");
  EXPECT_THAT(kept.times(), ElementsAre(0, 1, 2, 3, 4));
  expect_frames(kept, config);
  EXPECT_THAT(names_in(scratch / "set/data/train"), testing::IsEmpty());
  EXPECT_EQ(Shard(Session(world(), config, out).recorder.keep_diverged("at once")).frames(), 0);
}

TEST_F(Recording, WritesAForecastOnceAndNeverTakesItForASimulation) {
  const auto forecast = [&](const std::string& model) {
    return write_shard(alone(), out, config, {{"kind", "forecast"}, {"model", model}}, 2, [&](const FrameSink& sink) {
      for (const double time : {0.5, 10.0}) sink(time, values_at<float>(time, 2, whole));
      return Json{{"leaps", 1}};
    });
  };
  world().on_root([&] {
    EXPECT_TRUE(forecast("first"));
    EXPECT_FALSE(forecast("first"));
    EXPECT_THAT([&] { forecast("second"); }, refuses("model is \"first\" there"));
  });
  const Shard shard(out);
  expect_frames(shard, config);
  EXPECT_EQ(shard.counts()["leaps"], 1);
  EXPECT_EQ(shard.frame_at(10 + 1e-13), 1);
  EXPECT_THAT([&] { shard.frame_at(3); }, refuses("nearest are at 0.5 and 10"));
  EXPECT_THAT([&] { const Session session(world(), config, out); }, refuses("kind is \"forecast\""));
}

}  // namespace
}  // namespace phasecast::test
