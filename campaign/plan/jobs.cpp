#include "campaign/plan/jobs.hpp"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "core/digest.hpp"
#include "core/solver_memory.hpp"
#include "learn/memory_need.hpp"

namespace phasecast::campaign {
namespace {

// Rates on one core of an AMD EPYC (Zen 5). They only order the tasks and weigh the progress bar.
constexpr double solver_start_seconds = 0.1;
constexpr double learner_start_seconds = 0.7;
constexpr double seconds_per_cell_and_time = 2e-9;  // For each field.
constexpr double seconds_per_summarised_byte = 2e-9;
constexpr double seconds_per_cell_and_pass = 8e-8;  // What even the narrowest network costs.
constexpr double seconds_per_multiply_add = 8e-12;
constexpr double seconds_per_cell_and_leap = 4e-8;
constexpr double seconds_per_leap_multiply_add = 4e-12;

Json references(const TaskGraph& tasks, const std::vector<TaskIndex>& inputs) {
  Json list = Json::array();
  for (const TaskIndex input : inputs) list.push_back(reference(tasks[input].product()));
  return list;
}

// A leap network's first level has a pixel for every 16 cells.
double leap_seconds(const learn::NetworkSettings& network) {
  double multiply_adds = 0, share = 1.0 / 16;
  for (std::size_t level = 0; level < network.filters.size(); ++level, share /= 4) {
    multiply_adds += share * 9 * (4 * network.blocks[level] + 2) * network.filters[level] * network.filters[level];
  }
  return seconds_per_cell_and_leap + seconds_per_leap_multiply_add * multiply_adds;
}

// Of one forward pass, for each cell of the grid.
double pass_seconds(const learn::NetworkSettings& network) {
  if (network.kind == learn::Kind::leap) return leap_seconds(network);
  double coder = 0, channels = 3, share = 1;
  for (const int filters : network.filters) {
    coder += share * channels * filters;
    channels = filters;
    share /= 4;
  }
  const double gates = network.cell == learn::Cell::lstm ? 4 : network.cell == learn::Cell::gru ? 3 : 1;
  const double cell = share * gates * network.hidden * network.layers * (channels + network.hidden / 2.0);
  const double multiply_adds = network.kernel * network.kernel * (network.input_frames * (coder + cell) + coder);
  return seconds_per_cell_and_pass + seconds_per_multiply_add * multiply_adds;
}

// For each cell of each shard. No method of a speed evaluation takes much longer than the solver.
double evaluation_seconds(const EvaluationJob& job) {
  const learn::EvaluationSettings& evaluation = job.evaluation;
  if (evaluation.kind != learn::Protocol::speed) return job.frames * pass_seconds(job.network);
  return static_cast<double>(evaluation.speed.count()) * seconds_per_cell_and_time *
         (evaluation.to.value_or(0) - evaluation.from.value_or(0)) / 2;
}

// Against the default method at unit spacing.
double effort(const SimulationConfig& config) {
  const double fineness = 1 / (config.grid.spacing * config.grid.spacing);
  if (config.stepping.method == Method::implicit) return 250;
  return config.stepping.method == Method::euler ? 500 * fineness * fineness : fineness;
}

Task simulation_task(std::string label, const SimulationConfig& config, Resources resources) {
  const double values = static_cast<double>(config.grid.cells()) * config.model.fields();
  const double duration = config.schedule.end - config.schedule.start;
  return {.stage = Stage::simulate,
          .label = std::move(label),
          .job = resolved(config).dump(),
          .resources = resources,
          .core_seconds = solver_start_seconds + seconds_per_cell_and_time * effort(config) * values * duration,
          .bytes = sizeof(float) * values * static_cast<double>(config.schedule.times().size() + 2),
          .memory = static_cast<double>(config.grid.cells()) * simulation_bytes(config, resources.gpu)};
}

}  // namespace

std::string origin_of(const SimulationConfig& config) {
  const Json settings = resolved(config);
  return digest(Json{settings["model"], settings["grid"], settings["initial"]}.dump());
}

TaskIndex add_simulation(TaskGraph& tasks, std::string label, const SimulationConfig& config,
                         const std::string& start_digest, Resources resources) {
  return tasks.add(simulation_task(std::move(label), config, resources), start_digest);
}

TaskIndex add_continuation(TaskGraph& tasks, std::string label, SimulationConfig config, TaskIndex source,
                           Resources resources) {
  config.initial.file = reference(config.initial.file);
  Task task = simulation_task(std::move(label), config, resources);
  task.inputs = {source};
  return tasks.add(std::move(task));
}

TaskIndex add_shard_copy(TaskGraph& tasks, std::string label, const std::filesystem::path& file,
                         const std::string& values_digest) {
  const auto bytes = static_cast<double>(std::filesystem::file_size(file));
  return tasks.add({.stage = Stage::simulate,
                    .label = std::move(label),
                    .job = Json{{"file", file.string()}, {"digest", values_digest}}.dump(),
                    .core_seconds = solver_start_seconds + seconds_per_summarised_byte * bytes,
                    .bytes = bytes,
                    .copies = true});
}

TaskIndex add_summary(TaskGraph& tasks, std::string label, const std::vector<TaskIndex>& shards) {
  double bytes = 0;
  for (const TaskIndex shard : shards) bytes += tasks[shard].bytes;
  return tasks.add({.stage = Stage::summarise,
                    .label = std::move(label),
                    .job = Json{{"shards", references(tasks, shards)}}.dump(),
                    .inputs = shards,
                    .core_seconds = solver_start_seconds + seconds_per_summarised_byte * bytes});
}

TaskIndex add_training(TaskGraph& tasks, std::string label, const TrainingJob& job) {
  Json settings{{"network", resolved(job.network)},
                {"training", resolved(job.training)},
                {"data", {{"train", references(tasks, job.train)}, {"valid", references(tasks, job.valid)}}}};
  std::vector<TaskIndex> inputs = job.train;
  inputs.insert(inputs.end(), job.valid.begin(), job.valid.end());
  if (job.start_from) {
    settings["start_from"] = reference(tasks[*job.start_from].product());
    inputs.push_back(*job.start_from);
  }
  const double epochs = job.training.updates
                            ? static_cast<double>(*job.training.updates) / std::ceil(job.windows / job.training.batch)
                            : static_cast<double>(job.training.epochs);
  const int passes = job.network.kind == learn::Kind::leap ? job.training.unroll : 1;
  const double seconds = 3 * passes * epochs * job.cells * pass_seconds(job.network);  // Backward costs twice forward.
  return tasks.add({.stage = Stage::train,
                    .label = std::move(label),
                    .job = settings.dump(),
                    .inputs = std::move(inputs),
                    .resources = job.resources,
                    .core_seconds = learner_start_seconds + seconds,
                    .memory = job.memory});
}

TaskIndex add_copy(TaskGraph& tasks, std::string label, const std::string& source, const std::string& file_digest) {
  return tasks.add({.stage = Stage::train,
                    .label = std::move(label),
                    .job = Json{{"adopt", {{"file", source}, {"digest", file_digest}}}}.dump(),
                    .core_seconds = learner_start_seconds});
}

TaskIndex add_evaluation(TaskGraph& tasks, std::string label, const EvaluationJob& job) {
  const Json settings{{"model", reference(tasks[job.model].product())},
                      {"data", references(tasks, job.shards)},
                      {"evaluation", resolved(job.evaluation)}};
  std::vector<TaskIndex> inputs = job.shards;
  inputs.push_back(job.model);
  const double seconds = static_cast<double>(job.shards.size()) * job.cells * evaluation_seconds(job);
  return tasks.add({.stage = Stage::evaluate,
                    .label = std::move(label),
                    .job = settings.dump(),
                    .inputs = std::move(inputs),
                    .core_seconds = learner_start_seconds + 2 * seconds,
                    .memory = job.cells * learn::evaluation_bytes(job.network, job.fields)});
}

std::filesystem::path loss_file(const Task& training) { return training.product().replace_extension(".loss.csv"); }

std::filesystem::path scores_file(const Task& evaluation) {
  return evaluation.product().replace_filename("scores.csv");
}

std::filesystem::path frames_file(const Task& evaluation, std::size_t shard, std::string_view form) {
  return evaluation.product().replace_filename(fmt::format("frames/{}{}.h5", shard, form));
}

}  // namespace phasecast::campaign
