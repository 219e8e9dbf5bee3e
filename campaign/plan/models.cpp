#include "campaign/plan/models.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "campaign/plan/jobs.hpp"
#include "learn/data/windows.hpp"

namespace phasecast::campaign {
namespace {

const std::vector<std::string_view> sweepable{"data", "start_from", "network", "training"};

void check_swept_keys(const Setting& sweep) {
  for (const auto& [key, values] : sweep.members()) {
    const std::string section = key.substr(0, key.find('.'));
    if (std::ranges::find(sweepable, section) == sweepable.end()) {
      values.fail("a model's sweep has no section " + section + suggest(section, sweepable));
    }
  }
}

std::string label_data(const std::vector<const Point*>& points) {
  if (points.size() == 1) return points.front()->description();
  std::string label = points.front()->label;
  for (std::size_t i = 1; i < points.size(); ++i) {
    if (points[i]->name != points[i - 1]->name) label += " + " + points[i]->label;
  }
  return label;
}

const TrainedModel* read_parent(const Setting& selector, const std::vector<TrainedModel>& earlier) {
  if (!selector.present()) return nullptr;
  const std::vector<const TrainedModel*> parents = select(earlier, selector);
  if (parents.size() > 1) {
    selector.fail(fmt::format("names {} models; choose one, as in {{name: {}, KEY: VALUE}}, or sweep start_from",
                              parents.size(), parents.front()->name));
  }
  return parents.front();
}

void check_inheritance(const TrainedModel& model, const TrainedModel* parent, const Setting& settings) {
  if (parent == nullptr) {
    if (!model.training.freeze.empty()) settings["training"]["freeze"].fail("needs start_from");
    return;
  }
  check_fit(*parent, *model.points.front(), settings["start_from"]);
  learn::NetworkSettings shape = model.network;
  shape.interval = parent->network.interval;
  shape.input_frames = parent->network.input_frames;
  shape.initialisation = parent->network.initialisation;
  if (shape != parent->network) settings["network"].fail("has other layers than the model that it starts from");
}

TaskIndex parent_task(const TrainedModel& parent, std::int64_t seed, const Setting& selector) {
  if (parent.replicas.size() == 1) return parent.replicas.front().task;
  const auto same = std::ranges::find(parent.replicas, seed, &Replica::seed);
  if (same == parent.replicas.end()) selector.fail(fmt::format("'{}' has no seed {}", parent.name, seed));
  return same->task;
}

TrainingJob training_job(const TrainedModel& model, const Setting& settings) {
  TrainingJob job{.network = model.network, .training = model.training, .resources = read_resources(settings)};
  std::set<TaskIndex> seen;  // Data sets may overlap.
  for (const Point* point : model.points) {
    if (point->held_out) continue;
    check_fit(model, *point, settings["data"]);
    const auto windows =
        static_cast<double>(learn::find_windows(point->config.schedule.times(), model.network, model.training).size());
    if (windows == 0) {
      settings["training"].fail(fmt::format("{} stores no {} frames {} apart within the training times",
                                            point->description(), model.network.input_frames + 1,
                                            model.network.interval));
    }
    for (const Trajectory& trajectory : point->trajectories) {
      if (trajectory.split == Split::test || !seen.insert(trajectory.task).second) continue;
      (trajectory.split == Split::train ? job.train : job.valid).push_back(trajectory.task);
      if (trajectory.split == Split::valid) continue;
      job.windows += windows;
      job.cells += windows * static_cast<double>(point->config.grid.cells());
    }
  }
  if (job.train.empty()) settings["data"].fail("has no training trajectory");
  return job;
}

std::vector<std::int64_t> read_seeds(const Setting& settings, const learn::TrainingSettings& training) {
  if (!settings["seeds"].present()) return {training.seed};
  if (settings["training"]["seed"].present()) settings["seeds"].fail("cannot be given together with training.seed");
  std::vector<std::int64_t> seeds = read_numbers(settings["seeds"], 1, non_negative);
  if (seeds.empty()) settings["seeds"].fail("expected at least one seed");
  return seeds;
}

TrainedModel plan_model(Tag tag, const Setting& settings, const std::vector<Point>& points,
                        const std::vector<TrainedModel>& earlier, TaskGraph& tasks) {
  const TrainedModel* parent = read_parent(settings["start_from"], earlier);
  TrainedModel model;
  static_cast<Tag&>(model) = std::move(tag);
  model.network = learn::read_network(settings["network"], parent != nullptr ? parent->network : model.network);
  model.training = learn::read_training(settings["training"], model.network.kind);
  model.points = select(points, settings["data"]);
  model.data_label = label_data(model.points);
  for (Choice& choice : model.choices) {
    if (choice.key == "data") choice.label = model.data_label;
    if (choice.key == "start_from" && parent != nullptr) choice.label = "from " + parent->description();
  }
  check_inheritance(model, parent, settings);
  TrainingJob job = training_job(model, settings);
  if (parent != nullptr) model.trained_until = parent->trained_until;
  for (const Point* point : model.points) {
    for (const Trajectory& trajectory : point->in(Split::train)) {
      double& until = model.trained_until[{point->origin, trajectory.seed}];
      until = std::max(until, model.training.to.value_or(INFINITY));
    }
  }
  for (const std::int64_t seed : read_seeds(settings, model.training)) {
    job.training.seed = seed;
    if (parent != nullptr) job.start_from = parent_task(*parent, seed, settings["start_from"]);
    model.replicas.push_back({seed, add_training(tasks, fmt::format("{}, seed {}", model.description(), seed), job)});
  }
  return model;
}

}  // namespace

std::vector<TrainedModel> plan_models(const Setting& section, const std::vector<Point>& points, TaskGraph& tasks) {
  std::vector<TrainedModel> models;
  for (const auto& [name, entry] : named_entries(section)) {
    entry.allow({"label", "data", "start_from", "network", "training", "sweep", "seeds", "ranks", "threads"});
    check_swept_keys(entry["sweep"]);
    std::vector<TrainedModel> variants;
    for (Variant& variant : expand(entry, entry["sweep"])) {
      Tag tag{name, entry["label"].text_or(name), std::move(variant.choices)};
      variants.push_back(plan_model(std::move(tag), variant.settings, points, models, tasks));
    }
    std::ranges::move(variants, std::back_inserter(models));
  }
  return models;
}

void check_fit(const TrainedModel& model, const Point& point, const Setting& setting) {
  const auto refuse = [&](const std::string& cause) {
    setting.fail(fmt::format("the model '{}' cannot read {}: {}", model.name, point.description(), cause));
  };
  const Model& physics = model.points.front()->config.model;
  if (point.config.model.fields() != physics.fields()) refuse(fmt::format("it is for {} alloys", physics.kind()));
  if (point.config.grid.dimensions != 2) refuse("the networks work in two dimensions");
  const auto* wells = std::get_if<DoubleWell>(&point.config.model.free_energy);
  if (wells != nullptr && (wells->low < 0 || wells->high > 1)) refuse("its wells must lie between 0 and 1");
}

}  // namespace phasecast::campaign
