#include "campaign/plan/stored_data.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <set>

#include "campaign/plan/jobs.hpp"
#include "core/config/load.hpp"
#include "core/digest.hpp"
#include "core/files.hpp"
#include "core/store/data_set.hpp"
#include "core/store/shard.hpp"
#include "core/task_lock.hpp"

namespace phasecast::campaign {
namespace {

namespace fs = std::filesystem;

// The energies stand for the earlier frames, so that planning reads only the last.
std::string values_digest(const Shard& shard) {
  return digest(Json(shard.free_energy()).dump() + shard.frame_digest(shard.frames() - 1));
}

/// What the shards of one point share. A start from a file, as an imported shard has, is each shard's own.
Json shared_settings(const SimulationConfig& config) {
  Json settings = resolved(config);
  settings["initial"].erase("seed");
  if (!config.initial.file.empty()) settings.erase("initial");
  return settings;
}

/// Gives the points the keys in which they differ, as a sweep would have.
void add_choices(std::vector<Point>& points) {
  std::vector<Setting> settings;
  std::set<std::pair<std::string, std::string>> keys;
  for (const Point& point : points) {
    settings.push_back(parse_settings(shared_settings(point.config).dump(), "a shard"));
    for (const auto& [section, members] : settings.back().members()) {
      for (const auto& member : members.members()) keys.emplace(section, member.first);
    }
  }
  for (const auto& key : keys) {
    const auto value = [&](const Setting& all) { return all[key.first][key.second]; };
    const std::string first = canonical(value(settings.front()));
    if (std::ranges::all_of(settings, [&](const Setting& all) { return canonical(value(all)) == first; })) continue;
    for (std::size_t i = 0; i < points.size(); ++i) {
      points[i].choices.push_back(choice_of(key.first + "." + key.second, value(settings[i])));
    }
  }
}

std::vector<std::pair<Split, fs::path>> find_splits(const Setting& folder) {
  std::vector<std::pair<Split, fs::path>> files;
  for (std::size_t split = 0; split < split_names.size(); ++split) {
    const fs::path own = folder.path() / "data" / split_names[split];
    if (!fs::is_directory(own)) continue;
    for (const fs::path& file : find_shards(own)) files.emplace_back(static_cast<Split>(split), file);
  }
  if (files.empty()) folder.fail(folder.path().string() + " has no shard under data/train, data/valid or data/test");
  return files;
}

}  // namespace

std::vector<Point> plan_stored_data(const std::string& name, const Setting& entry, SplitGuard& guard,
                                    TaskGraph& tasks) {
  for (const auto& [key, value] : entry.members()) {
    if (key != "folder" && key != "label" && value.present()) value.fail("does not apply to a data set from a folder");
  }
  std::vector<Point> points;
  std::map<std::string, std::size_t> groups;
  std::int64_t count = 0;
  for (const auto& [split, file] : find_splits(entry["folder"])) {
    const Shard shard(file);
    const SimulationConfig& config = shard.config();
    const std::string values = values_digest(shard);
    const auto [group, added] = groups.emplace(shared_settings(config).dump(), points.size());
    const bool from_file = !config.initial.file.empty();
    if (added) {
      points.push_back({{name, entry["label"].text_or(name), {}},
                        config,
                        from_file ? values : origin_of(config),
                        linear_stability(config)});
      points.back().is_stored = true;
    }
    ++count;
    const std::int64_t seed = from_file ? count : config.initial.seed;
    guard.claim(entry["folder"], "the trajectory " + values, split);
    if (config.initial.noise > 0) guard.claim(entry["folder"], fmt::format("seed {}", config.initial.seed), split);
    const std::string label = fmt::format("{}, copy of {}", points.back().label, file.filename().string());
    points[group->second].trajectories.push_back({split, seed, add_shard_copy(tasks, label, file, values)});
  }
  add_choices(points);
  return points;
}

void copy_shard(const Setting& job, const fs::path& out) {
  const fs::path file = job["file"].path();
  if (values_digest(Shard(file)) != job["digest"].text()) {
    throw InputError(file.string() + " has changed since the campaign was planned");
  }
  const TaskLock lock(out);
  const fs::path partial = out.string() + ".partial";
  fs::remove(partial);
  fs::copy_file(file, partial);
  publish_file(partial, out);
}

}  // namespace phasecast::campaign
