#include "campaign/plan/stored_data.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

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

using Values = std::map<std::string, Setting>;

/// Under the dotted keys that a sweep would use, for which a composition is one value.
void add_values(const Setting& setting, Values& values) {
  if (!setting.is_map() || setting.key() == "initial.composition") {
    values.emplace(setting.key(), setting);
    return;
  }
  for (const auto& member : setting.members()) add_values(member.second, values);
}

/// Gives the points the keys in which they differ. A list of times is too long for a label, and counts by its number.
void add_choices(std::vector<Point>& points) {
  std::vector<Values> all(points.size());
  std::map<std::vector<double>, std::size_t> lists;
  Values keys;
  for (std::size_t i = 0; i < points.size(); ++i) {
    Json settings = shared_settings(points[i].config);
    if (const std::vector<double>& times = points[i].config.schedule.save_at; !times.empty()) {
      settings["time"] = {{"list", lists.emplace(times, lists.size() + 1).first->second}};
    }
    add_values(parse_settings(settings.dump(), "a shard"), all[i]);
    keys.insert(all[i].begin(), all[i].end());
  }
  for (const auto& entry : keys) {
    const std::string &key = entry.first, first = canonical(entry.second);
    if (std::ranges::all_of(all, [&](Values& values) { return canonical(values[key]) == first; })) continue;
    for (std::size_t i = 0; i < points.size(); ++i) points[i].choices.push_back(choice_of(key, all[i][key]));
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
