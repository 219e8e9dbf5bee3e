#include "learn/evaluate/job.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/config/load.hpp"
#include "core/store/shard_writer.hpp"
#include "learn/evaluate/plan.hpp"
#include "learn/forms.hpp"
#include "learn/memory_need.hpp"
#include "learn/models/shipped.hpp"

namespace phasecast::learn {
namespace {

/// What a model's file records of its training.
class TrainingRecord {
 public:
  TrainingRecord(const ModelFile& model, const std::filesystem::path& file) : network_(model.network) {
    const Json::json_pointer shards("/digests/data/train");
    if (!model.inputs.contains(shards) || !model.inputs.contains("training")) return;
    training_ = read_training(parse_settings(model.inputs["training"].dump(), file.string()), network_.kind);
    for (const Json& digest : model.inputs[shards]) digests_.insert(digest.dump());
  }

  /// How many of the plan's targets the model was trained on. It knows only shards that it trained on as they are.
  std::ptrdiff_t count_trained(const Shard& shard, const Plan& plan) const {
    const Window frames =
        frames_of(find_windows(shard.times(), network_, for_alloy(training_, shard.config())), network_.kind);
    std::ptrdiff_t count = 0;
    for (const Run& run : plan.runs) {
      count +=
          std::ranges::count_if(run.targets, [&](auto frame) { return std::ranges::binary_search(frames, frame); });
    }
    return count > 0 && digests_.contains(Json(frames_digest(shard, frames)).dump()) ? count : 0;
  }

 private:
  NetworkSettings network_;
  TrainingSettings training_;
  std::set<std::string> digests_;
};

/// Returns the record of its training, before the evaluation changes its interval.
TrainingRecord read_model_of(const Setting& settings, EvaluationJob& job) {
  if (!settings["model"].present()) throw InputError("model is missing; name a file in CONFIG or with --model");
  job.file = find_model(settings["model"]);
  job.model = read_model_file(job.file);
  TrainingRecord record(job.model, job.file);
  NetworkSettings& network = job.model.network;
  fit_evaluation(job.evaluation, network, settings["evaluation"]);
  network.interval = job.evaluation.interval.value_or(network.interval);
  if (network.kind != Kind::leap) job.forecaster = std::make_unique<Forecaster>(make_forecaster(job.model, job.file));
  return record;
}

/// Testing a model on its training frames, or beyond what it is valid for, may be a study's purpose, so neither is
/// refused.
void note_doubts(const EvaluationJob& job, const TrainingRecord& record, const Shard& shard, const Plan& plan) {
  if (const std::ptrdiff_t trained = record.count_trained(shard, plan); trained > 0) {
    fmt::print(stderr, "phasecast: warning: {}: the model was trained on {} of the {} frames that are scored\n",
               shard.path().string(), trained, plan.forecasts());
  }
  if (job.model.network.kind != Kind::leap) return;
  const auto cause = job.model.validity.against(shard.config(), shard.read(plan.runs.front().known.back()));
  if (cause) fmt::print(stderr, "note: {} is outside what the model is valid for: {}\n", shard.path().string(), *cause);
}

EvaluationJob::Needs needs_of(const EvaluationJob& job, const SimulationConfig& config, const Plan& plan) {
  constexpr Index forms_of_a_kept_frame = 3;
  const Index kept_bytes = forms_of_a_kept_frame * std::ssize(plan.kept) * frame_bytes(config);
  return {job.evaluation.kind == Protocol::speed ? job.evaluation.speed.count() : plan.forecasts(),
          static_cast<double>(config.grid.cells()) * evaluation_bytes(job.model.network, config.model.fields()),
          config.compression > 0 ? 0 : static_cast<double>(kept_bytes)};
}

}  // namespace

EvaluationJob read_evaluation_job(const Communicator& world, const Setting& settings, bool quiet) {
  EvaluationJob job;
  std::vector<std::string> digests;
  world.together([&] {
    check(settings, evaluation_file_form());
    job.evaluation = read_evaluation(settings["evaluation"]);
    const TrainingRecord record = read_model_of(settings, job);
    job.shards = find_split(settings["data"], "test");
    digests.resize(job.shards.size());
    job.needs.resize(job.shards.size());
    for (std::size_t number = world.rank(); number < job.shards.size(); number += world.size()) {
      const Shard shard(job.shards[number]);
      job.model.encoding.check(shard.config(), shard.path());
      const Plan plan = plan_evaluation(shard, job.model.network, job.evaluation);
      if (!quiet) note_doubts(job, record, shard, plan);
      job.needs[number] = needs_of(job, shard.config(), plan);
      digests[number] = frames_digest(shard, plan.frames());
    }
  });
  for (std::size_t number = 0; number < digests.size(); ++number) {
    world.broadcast(digests[number], static_cast<int>(number % world.size()));
  }
  job.inputs = {{"evaluation", resolved(job.evaluation)},
                {"digests", {{"model", model_digest(job.model)}, {"data", digests}}}};
  return job;
}

}  // namespace phasecast::learn
