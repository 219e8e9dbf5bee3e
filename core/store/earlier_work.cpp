#include "core/store/earlier_work.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/store/identity.hpp"
#include "core/store/output.hpp"

namespace phasecast {
namespace {

namespace fs = std::filesystem;

void require_start_of_run(const Shard& found, const SimulationConfig& config, const Json& origin,
                          const std::string& remedy) {
  std::vector<std::string> ignored{"pieces"};
  if (!earlier(config.schedule.end, found.config().schedule.end)) ignored.emplace_back("time.end");
  const std::vector<double>&old_list = found.config().schedule.save_at, &list = config.schedule.save_at;
  const auto [old_end, added] = std::ranges::mismatch(old_list, list);
  if (!old_list.empty() && old_end == old_list.end() && added != list.end() &&
      !earlier(*added, found.config().schedule.end)) {
    ignored.emplace_back("time.save_at");
  }
  require_same_run(found, config, origin, ignored, remedy);
}

// A shard's last frame is at its own end, which a longer run need not save.
void add_piece(EarlierWork& work, Piece piece, const Shard& shard, const std::vector<double>& times) {
  const std::size_t first = work.frames();
  const auto on_schedule = [&](std::size_t frame) {
    return frame < shard.frames() && first + frame < times.size() &&
           same_time(shard.times()[frame], times[first + frame]);
  };
  if (piece.frames == shard.frames() && piece.frames > 0 && !on_schedule(piece.frames - 1)) --piece.frames;
  if (piece.frames == 0) return;
  if (!on_schedule(piece.frames - 1)) throw InputError(fmt::format("{} has the wrong frames", shard.path().string()));
  work.pieces.push_back(std::move(piece));
}

EarlierWork read_checkpoint(const Shard& checkpoint, const fs::path& out, const SimulationConfig& config) {
  EarlierWork work{.start = EarlierWork::Start::from_checkpoint, .pieces = {}};
  const std::vector<double> times = config.schedule.times();
  for (const Piece& piece : checkpoint.origin().at("pieces").get<std::vector<Piece>>()) {
    add_piece(work, piece, Shard(piece.file(out)), times);
  }
  return work;
}

template <class Reading>
auto reading_checkpoint(const fs::path& out, const Reading& read) {
  try {
    return read();
  } catch (const std::exception& error) {
    throw InputError(fmt::format("cannot resume: {}. {}", error.what(), checkpoint_remedy(out)));
  }
}

}  // namespace

fs::path Piece::file(const fs::path& out) const { return name.empty() ? out : Workplace::folder(out) / name; }

std::size_t EarlierWork::frames() const {
  return std::transform_reduce(pieces.begin(), pieces.end(), std::size_t{0}, std::plus(), std::mem_fn(&Piece::frames));
}

std::string checkpoint_remedy(const fs::path& out) {
  return fmt::format("Choose another output, or delete {} to drop the checkpoint", Workplace::folder(out).string());
}

EarlierWork survey_shard(const fs::path& out, const SimulationConfig& config, const Json& origin) {
  const std::optional<Shard> shard = existing_shard(out);
  if (!shard) return {};
  require_start_of_run(*shard, config, origin, output_remedy);
  EarlierWork work{same_time(shard->config().schedule.end, config.schedule.end), EarlierWork::Start::from_shard, {}};
  add_piece(work, {"", shard->frames()}, *shard, config.schedule.times());
  return work;
}

EarlierWork survey(const fs::path& out, const SimulationConfig& config, const Json& origin) {
  EarlierWork finished = survey_shard(out, config, origin);
  if (!fs::exists(Workplace::checkpoint(out))) return finished;
  const Shard checkpoint = reading_checkpoint(out, [&] { return Shard(Workplace::checkpoint(out)); });
  // A run that is killed just after publishing leaves a checkpoint that its shard has overtaken.
  const bool has_shard = finished.start == EarlierWork::Start::from_shard;
  if (has_shard && !earlier(Shard(out).config().schedule.end, checkpoint.config().schedule.end)) return finished;
  if (finished.complete) return {true, EarlierWork::Start::from_checkpoint, {}};
  require_start_of_run(checkpoint, config, origin, checkpoint_remedy(out));
  return reading_checkpoint(out, [&] { return read_checkpoint(checkpoint, out, config); });
}

}  // namespace phasecast
