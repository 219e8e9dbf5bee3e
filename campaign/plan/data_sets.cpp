#include "campaign/plan/data_sets.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "campaign/plan/jobs.hpp"
#include "campaign/plan/links.hpp"
#include "campaign/plan/stored_data.hpp"
#include "core/error.hpp"
#include "core/store/npy.hpp"
#include "core/store/shard.hpp"
#include "core/store/start_digest.hpp"

namespace phasecast::campaign {
namespace {

using Seeds = std::array<std::vector<std::int64_t>, split_names.size()>;

// Counted seeds start far apart, so that adding trajectories to one split leaves the others as they are.
constexpr std::int64_t first_seed(Split split) { return 1 + 1'000'000 * static_cast<std::int64_t>(split); }

Seeds read_seeds(const Setting& section) {
  if (!section.present()) return {{{first_seed(Split::train)}, {}, {first_seed(Split::test)}}};
  Seeds seeds;
  for (std::size_t split = 0; split < seeds.size(); ++split) {
    seeds[split] = read_numbers(section[split_names[split]], first_seed(static_cast<Split>(split)));
  }
  if (seeds == Seeds{}) section.fail("gives no trajectory");
  return seeds;
}

Seeds held_out_seeds(const Seeds& seeds) {
  return {{{}, {}, seeds.back().empty() ? std::vector{first_seed(Split::test)} : seeds.back()}};
}

/// The Well's loader takes the last frame to be as far from its neighbour as all the others.
void require_even_end(const Schedule& schedule, const Setting& end) {
  if (schedule.save_every == 0) return;
  const double intervals = std::round((schedule.end - schedule.save_from) / schedule.save_every);
  const double nearest = schedule.save_from + intervals * schedule.save_every;
  if (same_time(nearest, schedule.end)) return;
  end.fail(fmt::format("a data set's frames must be evenly spaced, and {} lies between two; the nearest is at {}",
                       schedule.end, nearest));
}

Resources resources_for(const Setting& entry, const SimulationConfig& config) {
  Resources resources = read_resources(entry);
  const Setting device = entry["device"];
  resources.gpu = device.text_or("cpu") == "gpu";
  if (resources.gpu) {
    if (config.stepping.method == Method::implicit) device.fail("the implicit method does not run on a GPU");
    resources.threads = std::max(resources.threads, 2);  // One drives the GPU, and one writes.
  }
  const Setting cells_per_rank = entry["cells_per_rank"];
  if (!cells_per_rank.present()) return resources;
  if (entry["ranks"].present()) cells_per_rank.fail("cannot be given together with ranks");
  const Index cells = cells_per_rank.integer();
  resources.ranks = static_cast<int>((config.grid.cells() + cells - 1) / cells);
  return resources;
}

std::vector<Point> read_points(const std::string& name, const Setting& entry) {
  std::vector<Point> points;
  for (Variant& variant : expand(entry["simulation"], entry["sweep"])) {
    Point& point = points.emplace_back();
    static_cast<Tag&>(point) = {name, entry["label"].text_or(name), std::move(variant.choices)};
    point.config = read_simulation(variant.settings);
    require_even_end(point.config.schedule, variant.settings["time"]["end"]);
    point.origin = origin_of(point.config);
    point.stability = linear_stability(point.config);
    point.resources = resources_for(entry, point.config);
    if (const Setting seed = variant.settings["initial"]["seed"]; seed.present()) {
      seed.fail("a data set takes its seeds from its split, such as split: {train: [1, 2], test: [3]}");
    }
  }
  return points;
}

void hold_out(std::vector<Point>& points, const Setting& filters) {
  const std::vector<bool> matched = matches_any(tags_of(points), filters);
  for (std::size_t i = 0; i < points.size(); ++i) points[i].held_out = matched[i];
}

/// What makes a trajectory the one that it is. That of a continuation includes its source's.
std::vector<std::string> sources_of(const InitialConfig& initial, const std::string& start_digest) {
  std::vector<std::string> sources{initial.noise > 0 ? fmt::format("seed {}", initial.seed)
                                                     : fmt::format("the noiseless start {}{}{}", start_digest,
                                                                   fmt::join(initial.formula, ", "),
                                                                   fmt::join(initial.composition, ", "))};
  if (initial.at) {
    const InitialConfig earlier = Shard(initial.file).config().initial;
    if (earlier.noise > 0) sources.push_back(fmt::format("seed {}", earlier.seed));
  }
  return sources;
}

void add_trajectories(Point& point, const Setting& entry, const Seeds& seeds, SplitGuard& guard, TaskGraph& tasks) {
  SimulationConfig config = point.config;
  if (!config.initial.file.empty() && !config.initial.at)
    NpyField(config.initial.file, config.model.fields()).expect(config.grid);
  const std::string start_digest = phasecast::start_digest(config.initial);
  for (std::size_t split = 0; split < seeds.size(); ++split) {
    for (const std::int64_t seed : seeds[split]) {
      config.initial.seed = seed;
      const TaskIndex task = add_simulation(tasks, fmt::format("{}, seed {}", point.description(), seed), config,
                                            start_digest, point.resources);
      point.trajectories.push_back({static_cast<Split>(split), seed, task});
      for (const std::string& source : sources_of(config.initial, start_digest))
        guard.claim(entry["split"], source, static_cast<Split>(split));
    }
  }
  if (config.initial.noise == 0 && point.trajectories.size() > 1) {
    entry["split"].fail("without initial.noise every seed gives the same trajectory; ask for one");
  }
}

void refuse_twins(const std::vector<Point>& points, const Setting& sweep) {
  std::map<TaskIndex, const Point*> owners;
  for (const Point& point : points) {
    const auto [owner, added] = owners.emplace(point.trajectories.back().task, &point);
    if (!added) sweep.fail(fmt::format("{} and {} are one simulation", owner->second->settings(), point.settings()));
  }
}

std::vector<Point> plan_simulations(const std::string& name, const Setting& entry, SplitGuard& guard,
                                    TaskGraph& tasks) {
  const Seeds seeds = read_seeds(entry["split"]), held_out = held_out_seeds(seeds);
  std::vector<Point> points = read_points(name, entry);
  check_task_count(entry, static_cast<double>(points.size() * (seeds[0].size() + seeds[1].size() + seeds[2].size())));
  hold_out(points, entry["hold_out"]);
  for (Point& point : points) add_trajectories(point, entry, point.held_out ? held_out : seeds, guard, tasks);
  refuse_twins(points, entry["sweep"]);
  return points;
}

}  // namespace

std::vector<Trajectory> Point::in(Split split) const {
  std::vector<Trajectory> chosen = trajectories;
  std::erase_if(chosen, [&](const Trajectory& trajectory) { return trajectory.split != split; });
  return chosen;
}

DataSets plan_data_sets(const Setting& section, TaskGraph& tasks) {
  DataSets data;
  SplitGuard guard;
  for (const auto& [name, entry] : named_entries(section)) {
    std::vector<Point> points = entry["folder"].present() ? plan_stored_data(name, entry, guard, tasks)
                                                          : plan_simulations(name, entry, guard, tasks);
    add_well_files(points, data.well_files, tasks);
    std::ranges::move(points, std::back_inserter(data.points));
  }
  if (data.points.empty()) section.fail("is missing; a campaign needs at least one data set");
  return data;
}

bool includes_time(const std::vector<double>& times, double time) {
  const auto next = std::ranges::lower_bound(times, time);
  return (next != times.end() && same_time(*next, time)) || (next != times.begin() && same_time(next[-1], time));
}

}  // namespace phasecast::campaign
