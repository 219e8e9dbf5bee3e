#include "campaign/plan/models.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "campaign/plan/forms.hpp"
#include "campaign/plan/jobs.hpp"
#include "core/digest.hpp"
#include "core/files.hpp"
#include "learn/data/windows.hpp"
#include "learn/memory_need.hpp"
#include "learn/models/model_file.hpp"
#include "learn/models/shipped.hpp"

namespace phasecast::campaign {
namespace {

void check_swept_keys(const Setting& sweep) {
  for (const auto& [key, values] : swept_keys(sweep)) {
    const std::string section = key.substr(0, key.find('.'));
    if (std::ranges::find(sweepable_sections, section) == sweepable_sections.end()) {
      values.fail("a model's sweep has no section " + section + suggest(section, sweepable_sections));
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
  shape.initialisation = parent->network.initialisation;
  if (const auto key = learn::incompatibility(shape, parent->network)) {
    settings["network"].fail(fmt::format("has other layers than the model that it starts from: {} differs", *key));
  }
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
  std::map<Extents, double> windows_of_size;
  for (const Point* point : model.points) {
    if (point->held_out) continue;
    check_fit(model, *point, settings["data"]);
    const auto windows = static_cast<double>(count_windows(model, *point));
    if (windows == 0 && model.training.from_separation) continue;  // The plan and the report name such alloys.
    if (windows == 0) {
      settings["training"].fail(fmt::format("within the training times of {}, no {}", point->description(),
                                            learn::window_needs(model.network)));
    }
    for (const Trajectory& trajectory : point->trajectories) {
      if (trajectory.split == Split::test || !seen.insert(trajectory.task).second) continue;
      (trajectory.split == Split::train ? job.train : job.valid).push_back(trajectory.task);
      if (trajectory.split == Split::valid) continue;
      job.windows += windows;
      const auto cells = static_cast<double>(point->config.grid.cells());
      job.cells += windows * cells;
      const double batch = std::min<double>(windows_of_size[point->config.grid.size] += windows, model.training.batch);
      job.memory =
          std::max(job.memory,
                   batch * cells * learn::training_bytes(model.network, model.training, point->config.model.fields()));
    }
  }
  if (job.train.empty() && model.training.from_separation) {
    settings["training"]["from"].fail(
        "no training alloy separates early enough to give a window; see `phasecast plan`");
  }
  if (job.train.empty()) settings["data"].fail("has no training trajectory");
  return job;
}

std::vector<std::int64_t> read_seeds(const Setting& settings, const learn::TrainingSettings& training) {
  if (!settings["seeds"].present()) return {training.seed};
  if (settings["training"]["seed"].present()) settings["seeds"].fail("cannot be given together with training.seed");
  std::vector<std::int64_t> seeds = read_numbers(settings["seeds"], 1);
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
  model.fields = model.points.front()->config.model.fields();
  model.is_adopted = (parent != nullptr && parent->is_adopted) || std::ranges::any_of(model.points, &Point::is_stored);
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

learn::ModelFile read_named_model(const Setting& name) {
  try {
    return learn::read_model_file(learn::find_model(name));
  } catch (const InputError& error) {
    name.fail(error.what());
  }
}

/// A model that exists. Each of its files stands for a seed.
TrainedModel copy_model(Tag tag, const Setting& settings, const std::vector<Point>& points, TaskGraph& tasks) {
  for (const char* key : {"start_from", "network", "training", "seeds", "ranks", "threads"}) {
    if (settings[key].present()) settings[key].fail("does not apply to a model from a file");
  }
  TrainedModel model;
  static_cast<Tag&>(model) = std::move(tag);
  model.is_copied = model.is_adopted = true;
  for (const Setting& name : one_or_many(settings["file"])) {
    const learn::ModelFile file = read_named_model(name);
    if (model.replicas.empty()) {
      model.network = file.network;
      model.fields = file.encoding.fields;
      model.training.updates = file.progress.value("updates", std::int64_t{0});
    } else if (file.network != model.network || file.encoding.fields != model.fields) {
      name.fail("has another network than the first file");
    }
    const auto seed = std::ssize(model.replicas) + 1;
    const std::string source = learn::is_shipped(name.text()) ? name.text() : name.path().string();
    model.replicas.push_back({seed, add_copy(tasks, fmt::format("{}, file {}", model.description(), seed), source,
                                             digest(read_file(learn::find_model(name))))});
  }
  if (model.replicas.empty()) settings["file"].fail("expected at least one model");
  if (settings["data"].present()) model.points = select(points, settings["data"]);
  model.data_label = "not in this campaign";
  return model;
}

/// What changes only the model's use.
void read_use(TrainedModel& model, const Setting& settings) {
  if (settings["core_hours"].present()) model.core_hours = settings["core_hours"].number();
  const Setting interval = settings["interval"];
  if (!interval.present()) return;
  if (model.network.kind != learn::Kind::leap) interval.fail("applies only to leap models; set network.interval");
  model.network.interval = interval.number({.lowest = model.network.shortest, .highest = model.network.longest});
}

}  // namespace

std::vector<TrainedModel> plan_models(const Setting& section, const std::vector<Point>& points, TaskGraph& tasks) {
  std::vector<TrainedModel> models;
  for (const auto& [name, entry] : named_entries(section)) {
    check_swept_keys(entry["sweep"]);
    std::vector<TrainedModel> variants;
    for (Variant& variant : expand(entry, entry["sweep"])) {
      Tag tag{name, entry["label"].text_or(name), std::move(variant.choices)};
      variants.push_back(entry["file"].present() ? copy_model(std::move(tag), variant.settings, points, tasks)
                                                 : plan_model(std::move(tag), variant.settings, points, models, tasks));
      read_use(variants.back(), variant.settings);
    }
    std::ranges::move(variants, std::back_inserter(models));
  }
  return models;
}

std::size_t count_windows(const TrainedModel& model, const Point& point) {
  const learn::TrainingSettings training = learn::for_alloy(model.training, point.config);
  return learn::find_windows(point.config.schedule.times(), model.network, training).size();
}

void check_fit(const TrainedModel& model, const Point& point, const Setting& setting) {
  const auto refuse = [&](const std::string& cause) {
    setting.fail(fmt::format("the model '{}' cannot read {}: {}", model.name, point.description(), cause));
  };
  if (point.config.model.fields() != model.fields)
    refuse(fmt::format("it is for {} alloys", model.fields == 1 ? "binary" : "ternary"));
  if (point.config.grid.dimensions != 2) refuse("the networks work in two dimensions");
  const auto* wells = std::get_if<DoubleWell>(&point.config.model.free_energy);
  if (wells != nullptr && (wells->low < 0 || wells->high > 1)) refuse("its wells must lie between 0 and 1");
}

}  // namespace phasecast::campaign
