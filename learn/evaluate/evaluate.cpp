#include "learn/evaluate/evaluate.hpp"

#include <fmt/core.h>

#include <ostream>

#include "core/progress.hpp"
#include "core/stop_request.hpp"
#include "core/task_lock.hpp"
#include "learn/evaluate/scores.hpp"
#include "learn/evaluate/trajectory.hpp"
#include "learn/forms.hpp"
#include "learn/models/shipped.hpp"
#include "solver/integrator.hpp"

namespace phasecast::learn {
namespace {

namespace fs = std::filesystem;

struct Products {
  fs::path folder;
  fs::path scores = folder / "scores.csv";
  fs::path frames = folder / "frames";
  fs::path record = folder / "evaluation.json";  ///< Written last.
  fs::path unfinished = folder / "evaluation.work";
  fs::path early_record = unfinished / "inputs.json";

  fs::path part(std::size_t trajectory) const { return unfinished / fmt::format("{}.json", trajectory); }
};

struct Job {
  EvaluationSettings evaluation;
  Paths shards;
  fs::path file;
  ModelFile model;
  std::unique_ptr<Forecaster> forecaster;
  std::vector<std::size_t> forecasts;  ///< For each of this rank's shards; otherwise 0.
  Json inputs;
};

int owner(const Communicator& world, std::size_t shard) { return static_cast<int>(shard % world.size()); }

void read_model_of(const Setting& settings, Job& job) {
  if (!settings["model"].present()) throw InputError("model is missing; name a file in CONFIG or with --model");
  job.file = find_model(settings["model"]);
  job.model = read_model_file(job.file);
  fit_evaluation(job.evaluation, job.model.network, settings["evaluation"]);
  job.model.network.interval = job.evaluation.interval.value_or(job.model.network.interval);
  if (job.model.network.kind == Kind::leap) return;
  job.forecaster = std::make_unique<Forecaster>(make_forecaster(job.model, job.file));
}

/// Testing a model beyond what it is valid for is a study's purpose, so it is not refused.
void note_if_outside(const Job& job, const Shard& shard, const Plan& plan) {
  if (job.model.network.kind != Kind::leap) return;
  const auto cause = job.model.validity.against(shard.config(), shard.read(plan.runs.front().known.back()));
  if (cause) fmt::print(stderr, "note: {} is outside what the model is valid for: {}\n", shard.path().string(), *cause);
}

Job read_job(const Communicator& world, const Setting& settings, bool quiet) {
  Job job;
  std::vector<std::string> digests;
  world.together([&] {
    check(settings, evaluation_file_form());
    job.evaluation = read_evaluation(settings["evaluation"]);
    read_model_of(settings, job);
    job.shards = find_split(settings["data"], "test");
    digests.resize(job.shards.size());
    job.forecasts.resize(job.shards.size());
    for (std::size_t number = world.rank(); number < job.shards.size(); number += world.size()) {
      const Shard shard(job.shards[number]);
      job.model.encoding.check(shard.config(), shard.path());
      const Plan plan = plan_evaluation(shard, job.model.network, job.evaluation);
      if (!quiet) note_if_outside(job, shard, plan);
      job.forecasts[number] = job.evaluation.kind == Protocol::speed ? job.evaluation.speed.count() : plan.forecasts();
      digests[number] = frames_digest(shard, plan.windows());
    }
  });
  for (std::size_t number = 0; number < digests.size(); ++number)
    world.broadcast(digests[number], owner(world, number));
  job.inputs = {{"evaluation", resolved(job.evaluation)},
                {"digests", {{"model", model_digest(job.model)}, {"data", digests}}}};
  return job;
}

Json read_record(const fs::path& file) {
  Json record = Json::parse(read_file(file), nullptr, /*allow_exceptions=*/false);
  if (!record.is_object()) throw InputError(file.string() + ": is damaged; remove it");
  return record;
}

/// Makes sure that all in the folder is this job's, and returns whether it is finished.
bool claim(const Products& products, const Json& inputs) {
  const bool finished = fs::exists(products.record);
  if (finished || fs::exists(products.early_record)) {
    expect_same_inputs(read_record(finished ? products.record : products.early_record)["inputs"], inputs,
                       products.folder);
    if (finished && fs::exists(products.scores)) return true;
  } else if (fs::exists(products.scores) || fs::exists(products.frames)) {
    throw InputError(products.folder.string() + ": holds scores.csv or frames of unknown origin; choose another --out");
  }
  write_file(products.early_record, Json{{"inputs", inputs}}.dump());
  return false;
}

void score_own_trajectories(const Communicator& world, const Job& job, const Products& products, bool quiet) {
  std::vector<std::size_t> left;
  std::size_t total = 0, done = 0;
  for (std::size_t number = world.rank(); number < job.shards.size(); number += world.size()) {
    if (fs::exists(products.part(number))) continue;
    left.push_back(number);
    total += job.forecasts[number];
  }
  std::optional<Progress> progress;
  if (world.is_root() && !quiet) progress.emplace("evaluating", total);
  const auto after_each_forecast = [&] {
    if (stop_requested()) throw Error("stopped; the same command does the trajectories left", ExitCode::stopped);
    if (progress) progress->update(static_cast<double>(++done));
  };
  const Communicator alone(MPI_COMM_SELF);
  const TrajectoryEvaluator score{alone,          job.model,       job.file,           job.forecaster.get(),
                                  job.evaluation, products.frames, after_each_forecast};
  for (const std::size_t number : left)
    write_file(products.part(number), score(Shard(job.shards[number]), number).dump());
}

void publish(const Job& job, const Products& products) {
  std::map<std::string, double> costs;
  for (const fs::path& file : {products.scores, products.record}) remove_temporaries(file);
  write_file(products.scores, [&](std::ostream& table) {
    table << Scores::header;
    for (std::size_t number = 0; number < job.shards.size(); ++number) {
      const Json part = read_record(products.part(number));
      table << part.at("rows").get_ref<const std::string&>();
      for (const auto& [name, value] : part.at("costs").items()) costs[name] += value.get<double>();
    }
  });
  Json record = costs;
  if (!costs.empty()) record["network_seconds_per_frame"] = costs["network_seconds"] / costs["network_frames"];
  record["inputs"] = job.inputs;
  write_file(products.record, record.dump(2) + "\n");
  fs::remove_all(products.unfinished);
}

}  // namespace

void evaluate(const Communicator& world, const Setting& settings, const fs::path& out, bool quiet) {
  const Job job = read_job(world, settings, quiet);
  const Products products{out};
  std::optional<TaskLock> lock;
  int finished = 0;
  world.on_root([&] {
    lock.emplace(products.record);
    finished = claim(products, job.inputs) ? 1 : 0;
  });
  if (world.reduced(finished, MPI_MAX) == 0) {
    std::optional<KokkosRuntime> kokkos;
    if (job.evaluation.kind == Protocol::alternation || job.evaluation.kind == Protocol::speed) kokkos.emplace(world);
    world.together([&] { score_own_trajectories(world, job, products, quiet); });
    world.on_root([&] { publish(job, products); });
  }
  if (!world.is_root() || quiet) return;
  using Names = std::vector<std::string>;
  const Names metrics = job.evaluation.kind == Protocol::speed ? Names{"mse", "domain_size_error", "seconds"}
                                                               : Names{"picture_mse", "mse", "vrmse", "mass_drift"};
  fmt::print(stderr, "{}", summarise_scores(products.scores, metrics));
}

}  // namespace phasecast::learn
