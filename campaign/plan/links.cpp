#include "campaign/plan/links.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <set>
#include <span>

#include "campaign/plan/jobs.hpp"
#include "core/digest.hpp"

namespace phasecast::campaign {
namespace {

namespace fs = std::filesystem;

/// What shards must share to lie in one of The Well's folders.
std::vector<std::string> layout(const SimulationConfig& config) {
  const Grid& grid = config.grid;
  std::string walls, parameters;
  for (const Parameter& parameter : config.model.parameters()) parameters += parameter.key;
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    if (grid.boundary[axis] == Boundary::no_flux) walls += "xyz"[axis];
  }
  return {fmt::to_string(fmt::join(std::span(grid.size).first(grid.dimensions), "x")),
          std::string(config.model.kind()),
          "model" + digest(parameters).substr(0, 4),
          fmt::format("every{}", config.schedule.save_every),
          fmt::format("spacing{}", grid.spacing),
          walls.empty() ? "periodic" : "walls_" + walls};
}

/// Each point's folder: named after its size, and whatever else of the layout varies.
std::vector<fs::path> well_folders(const std::vector<Point>& points) {
  std::vector<std::vector<std::string>> layouts;
  std::set<std::size_t> varying;
  for (const Point& point : points) {
    layouts.push_back(layout(point.config));
    for (std::size_t part = 1; part < layouts.back().size(); ++part) {
      if (layouts.back()[part] != layouts.front()[part]) varying.insert(part);
    }
  }
  std::vector<fs::path> folders;
  for (const auto& parts : layouts) {
    folders.push_back(fs::path("data") / points.front().name / parts[0]);
    for (const std::size_t part : varying) folders.back() += "-" + parts[part];
  }
  return folders;
}

/// The swept values, fit for a file's name, each with a dash after it. A folder names the grid's size.
std::string swept_part(const Tag& tag) {
  constexpr std::size_t longest = 80;
  std::string name;
  for (const Choice& choice : tag.choices) {
    if (choice.key == "grid.size") continue;
    std::ranges::copy_if(choice.label, std::back_inserter(name), [&](unsigned char letter) {
      return name.size() < longest && (std::isalnum(letter) != 0 || (letter == '.' && !name.empty()));
    });
    name += '-';
  }
  return name;
}

}  // namespace

void add_well_files(const std::vector<Point>& points, Links& files, TaskGraph& tasks) {
  const std::vector<fs::path> folders = well_folders(points);
  std::map<fs::path, std::vector<TaskIndex>> train_of_folder;
  std::map<int, std::vector<TaskIndex>> train_of_kind;
  std::map<fs::path, int> kind_of_folder;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const int kind = kind_of_folder[folders[i]] = points[i].config.model.fields();
    for (const Trajectory& trajectory : points[i].trajectories) {
      const std::string name =
          fmt::format("{}seed{}-{}.h5", swept_part(points[i]), trajectory.seed, tasks[trajectory.task].id);
      files[folders[i] / "data" / split_names[static_cast<int>(trajectory.split)] / name] = trajectory.task;
      if (trajectory.split != Split::train) continue;
      train_of_folder[folders[i]].push_back(trajectory.task);
      train_of_kind[kind].push_back(trajectory.task);
    }
  }
  // A grid that is held out has no training shards, and takes the statistics of the other grids'.
  for (const auto& [folder, kind] : kind_of_folder) {
    const std::vector<TaskIndex>& train =
        train_of_folder.contains(folder) ? train_of_folder[folder] : train_of_kind[kind];
    if (!train.empty()) files[folder / "stats.yaml"] = add_summary(tasks, folder.lexically_relative("data"), train);
  }
}

Links name_models(const std::vector<TrainedModel>& models, const TaskGraph& tasks) {
  Links files;
  for (const TrainedModel& model : models) {
    if (model.is_copied) continue;
    for (const auto& [seed, task] : model.replicas) {
      const std::string stem = fmt::format("trained/{}-{}seed{}", model.name, swept_part(model), seed);
      if (files.emplace(stem + ".safetensors", task).first->second == task) continue;
      files.emplace(fmt::format("{}-{}.safetensors", stem, tasks[task].id), task);
    }
  }
  return files;
}

}  // namespace phasecast::campaign
