#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/json.hpp"
#include "learn/data/encoding.hpp"
#include "learn/leap/validity.hpp"
#include "learn/models/forecaster.hpp"

namespace phasecast::learn {

/// A trained model or, with `moments` and `progress`, a checkpoint of its training.
struct ModelFile {
  NetworkSettings network;
  Encoding encoding;
  Json physics;  ///< A list of each distinct `physics_of` among the training shards.
  Json inputs;   ///< What it was made from: resolved settings and digests.
  Json progress;
  Arrays weights;
  Arrays moments{};
  Validity validity{};  ///< Of a leap model.
};

void write_model(const std::filesystem::path& file, const ModelFile& model);

/// Throws an InputError naming the file.
ModelFile read_model_file(const std::filesystem::path& file);

InputError unusable_model(const std::filesystem::path& file, const std::exception& cause);

/// The network with the model's weights. `file` is for messages. Inline, so that only its callers need LibTorch.
inline Forecaster make_forecaster(const ModelFile& model, const std::filesystem::path& file) {
  try {
    return {model.network, model.encoding.channels(), model.weights};
  } catch (const InputError& error) {
    throw unusable_model(file, error);
  }
}

/// Identifies what a model forecasts, however it was made.
std::string model_digest(const ModelFile& model);

/// Refuses to go on from a `product` whose `stored` inputs are not the `wanted` ones, saying what differs.
void expect_same_inputs(const Json& stored, const Json& wanted, const std::filesystem::path& product);

}  // namespace phasecast::learn
