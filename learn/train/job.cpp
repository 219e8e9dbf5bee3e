#include "learn/train/job.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "learn/forms.hpp"
#include "learn/models/shipped.hpp"

namespace phasecast::learn {
namespace {

void find_data(const Setting& data, TrainingJob& job) {
  if (!data.is_map()) {
    job.train.shards = find_split(data, "train");
    job.valid.shards = find_validation(data);
    return;
  }
  const Setting valid = data["valid"];
  job.train.shards = find_split(data["train"], "train");
  if (valid.is_list() ? !valid.items().empty() : valid.present()) job.valid.shards = find_split(valid, "valid");
}

ModelFile fresh_model(const Setting& settings, TrainingJob& job) {
  ModelFile model;
  model.network = read_network(settings["network"]);
  job.training = read_training(settings["training"], model.network.kind);
  if (!job.training.freeze.empty()) settings["training"]["freeze"].fail("needs a trained model in start_from");
  model.encoding = {model.network.representation, Shard(job.train.shards.front()).fields()};
  model.weights = Forecaster(model.network, model.encoding.channels(), job.training.seed).weights();
  return model;
}

/// Fine-tuning may change what leaves the weights' shapes and meaning alone.
ModelFile earlier_model(const Setting& settings, TrainingJob& job) {
  const std::filesystem::path file = find_model(settings["start_from"]);
  ModelFile model = read_model_file(file);
  const NetworkSettings network = read_network(settings["network"], model.network);
  if (const auto key = incompatibility(network, model.network)) {
    settings["network"][*key].fail(
        fmt::format("is {} in {}, and cannot change", resolved(model.network)[*key].dump(), file.string()));
  }
  job.training = read_training(settings["training"], network.kind);
  model.weights = make_forecaster(model, file).weights();
  model.inputs = {{"digests", {{"start_from", model_digest(model)}}}};
  model.network = network;
  model.moments.clear();
  return model;
}

void check_something_trains(const Setting& freeze, const TrainingJob& job) {
  const auto trains = [&](const auto& weight) { return !job.training.freezes(weight.first); };
  if (std::ranges::none_of(job.start.weights, trains)) freeze.fail("leaves nothing to train");
}

void check_splits_differ(const WindowSet& train, const WindowSet& valid) {
  std::map<std::string_view, std::size_t> trained;
  for (std::size_t shard = 0; shard < train.shards.size(); ++shard) trained.emplace(train.digests[shard], shard);
  for (std::size_t shard = 0; shard < valid.shards.size(); ++shard) {
    const auto same = trained.find(valid.digests[shard]);
    if (same == trained.end()) continue;
    throw InputError(fmt::format("{}: is for validation, but holds the same trajectory as the training shard {}",
                                 valid.shards[shard].string(), train.shards[same->second].string()));
  }
}

}  // namespace

TrainingJob read_training_job(const Communicator& world, const Setting& settings) {
  TrainingJob job;
  ModelFile& model = job.start;
  world.together([&] {
    check(settings, training_file_form());
    find_data(settings["data"], job);
    model = settings["start_from"].present() ? earlier_model(settings, job) : fresh_model(settings, job);
    check_something_trains(settings["training"]["freeze"], job);
  });
  job.train = index_windows(world, job.train.shards, model.encoding, model.network, job.training);
  job.valid = index_windows(world, job.valid.shards, model.encoding, model.network, job.training);
  world.together([&] { check_splits_differ(job.train, job.valid); });

  model.physics = Json::array();
  for (const std::string& physics : job.train.physics) model.physics.push_back(Json::parse(physics));
  if (model.network.kind == Kind::leap) world.on_root([&] { model.validity = gather_validity(job.train); });
  model.inputs["network"] = resolved(model.network);
  model.inputs["training"] = resolved(job.training);
  model.inputs["digests"]["data"] = {{"train", job.train.digests}, {"valid", job.valid.digests}};
  return job;
}

}  // namespace phasecast::learn
