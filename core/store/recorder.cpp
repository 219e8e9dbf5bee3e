#include "core/store/recorder.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/store/earlier_work.hpp"
#include "core/store/output.hpp"
#include "core/store/shard_writer.hpp"

namespace phasecast {
namespace {

namespace fs = std::filesystem;
using Start = EarlierWork::Start;

Json simulation_origin(const std::string& start_digest) {
  Json origin{{"kind", "simulation"}};
  if (!start_digest.empty()) origin["initial"]["file_digest"] = start_digest;
  return origin;
}

Json provenance(const Json& origin, const SolverState& state) {
  const Json counts = state.controller.contains("counts") ? state.controller["counts"] : Json::object();
  return {{"origin", origin}, {"counts", counts}, {"solver_controller", state.controller}};
}

// SET/data/SPLIT/NAME goes to SET/diverged/SPLIT/NAME.diverged.
fs::path diverged_path(const fs::path& out) {
  const fs::path split = fs::absolute(out).lexically_normal().parent_path(), data = split.parent_path();
  const bool in_data_set = data.filename() == "data" &&
                           (split.filename() == "train" || split.filename() == "valid" || split.filename() == "test");
  return (in_data_set ? data.parent_path() / "diverged" / split.filename() / out.filename() : out).string() +
         ".diverged";
}

}  // namespace

struct Recorder::Run {
  const Communicator& world;
  SimulationConfig config;
  Block owned;
  Json origin;
  fs::path out;
  std::vector<double> times = config.schedule.times();
  std::unique_ptr<Workplace> place{};  ///< Only on the root.
  EarlierWork work{};
  std::size_t frames = 0;
  std::optional<ShardWriter> open{};  ///< The frames that follow work's.

  // A finished shard is accepted without writing anything, since its folder may be read-only.
  void take_stock() {
    work = survey_shard(out, config, origin);
    if (work.complete && !Workplace::in_use(out)) return;
    place = std::make_unique<Workplace>(out);
    work = survey(out, config, origin);
    if (work.start != Start::from_checkpoint) drop_checkpoint();
    if (work.complete) return;
    if (work.start == Start::from_checkpoint) place->keep_only(checkpoint_files(Shard(Workplace::checkpoint(out))));
    // Unless one writer makes all the frames, they are copied into one file at the end.
    require_room(out, config, work.start == Start::afresh ? times.size() : 2 * times.size() - work.frames());
  }

  std::vector<fs::path> checkpoint_files(const Shard& checkpoint) const {
    std::vector<fs::path> files{checkpoint.path()};
    for (const Json& piece : checkpoint.origin().at("pieces")) files.push_back(piece.get<Piece>().file(out));
    return files;
  }

  // The checkpoint goes first: without it the pieces are only litter.
  void drop_checkpoint() {
    fs::remove(Workplace::checkpoint(out));
    place->keep_only({});
  }

  ShardWriter& writer(std::size_t expected_frames) {
    return open ? *open : open.emplace(world, config, owned, Workplace::folder(out), expected_frames);
  }

  // Makes a piece of the open frames. Until a checkpoint lists it, the next run takes it for litter.
  void close_piece() {
    if (!open) return;
    const std::size_t count = open->frames();
    const fs::path file = open->close({{"origin", {{"kind", "piece"}}}, {"counts", Json::object()}});
    open.reset();
    std::string name = file.filename();
    work.pieces.push_back({name.replace(0, name.find('-'), fmt::format("frames-{}", work.frames())), count});
    world.on_root([&] { publish_file(file, work.pieces.back().file(out)); });
  }

  // One writer that holds every frame so far.
  ShardWriter& merged() {
    if (work.pieces.empty()) return writer(0);
    close_piece();
    ShardWriter& all = writer(frames);
    for (const Piece& piece : work.pieces) {
      with_remedy(piece.name.empty(), [&] { all.copy(piece.file(out), piece.frames); });
    }
    return all;
  }

  void with_remedy(bool of_shard, const std::function<void()>& read) const {
    try {
      read();
    } catch (const CollectiveError& error) {
      if (error.code() != ExitCode::bad_input) throw;
      throw CollectiveError(fmt::format("{}. {}", error.what(), of_shard ? output_remedy : checkpoint_remedy(out)),
                            error.code());
    }
  }

  void finish(const std::function<void()>& name_the_file) {
    open.reset();
    world.on_root([&] {
      name_the_file();
      drop_checkpoint();
      place.reset();
    });
  }
};

Recorder::Recorder(const Communicator& world, const SimulationConfig& config, const Block& owned,
                   const std::string& start_digest, const fs::path& out)
    : run_(std::make_unique<Run>(world, config, owned, simulation_origin(start_digest), out)) {
  world.on_root([&] { run_->take_stock(); });
  std::string work = Json(run_->work).dump();
  world.broadcast(work);
  run_->work = Json::parse(work);
  run_->frames = run_->work.complete ? run_->times.size() : run_->work.frames();
}

Recorder::~Recorder() = default;

bool Recorder::complete() const { return run_->work.complete; }

std::size_t Recorder::frames() const { return run_->frames; }

std::optional<SolverState> Recorder::take_state() {
  const Start start = std::exchange(run_->work.start, Start::afresh);
  if (start == Start::afresh) return std::nullopt;
  const fs::path file = start == Start::from_shard ? run_->out : Workplace::checkpoint(run_->out);
  SolverState state;
  const auto read = [&, &world = run_->world] {
    const Shard shard(file);
    state = shard.read_state(run_->owned);
    // Damage to a shard that is being extended had better show now than after the work.
    for (std::size_t frame = 0; world.is_root() && frame < shard.frames(); ++frame) shard.read(frame);
  };
  run_->with_remedy(start == Start::from_shard, [&] { run_->world.together(read); });
  return state;
}

void Recorder::append(std::span<const float> owned_cells) {
  const double time = run_->times.at(run_->frames);
  run_->writer(run_->times.size() - run_->frames).append(time, owned_cells);
  ++run_->frames;
}

void Recorder::checkpoint(const SolverState& state) {
  Run& run = *run_;
  run.close_piece();
  Json origin = run.origin;
  origin["pieces"] = run.work.pieces;
  ShardWriter writer(run.world, run.config, run.owned, Workplace::folder(run.out), 0);
  writer.write_state(state);
  const fs::path file = writer.close(provenance(origin, state)), name = Workplace::checkpoint(run.out);
  run.world.on_root([&] {
    run.place->keep_all();  // If this fails, either checkpoint may be the one in force.
    publish_file(file, name);
    run.place->keep_only(run.checkpoint_files(Shard(name)));
  });
}

void Recorder::publish(const SolverState& state, std::span<const double> final_fields) {
  Run& run = *run_;
  if (run.frames != run.times.size()) throw Error("a shard cannot be published before its last frame");
  ShardWriter& writer = run.merged();
  writer.write_final_state(final_fields);
  writer.write_state(state);
  const fs::path file = writer.close(provenance(run.origin, state));
  run.finish([&] { run.place->publish(file); });
}

fs::path Recorder::keep_diverged(const std::string& why) {
  Run& run = *run_;
  Json origin = run.origin;
  origin.update({{"kind", "diverged"}, {"why", why}});
  const fs::path file = run.merged().close({{"origin", origin}, {"counts", Json::object()}});
  fs::path kept = diverged_path(run.out);
  run.finish([&] {
    make_folder(kept.parent_path());
    publish_file(file, kept);
  });
  return kept;
}

}  // namespace phasecast
