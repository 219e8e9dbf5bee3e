#include "learn/models/model_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/config/load.hpp"
#include "core/digest.hpp"
#include "core/error.hpp"
#include "core/parse_json.hpp"
#include "learn/models/safetensors.hpp"

namespace phasecast::learn {
namespace {

constexpr const char* format_name = "phasecast-model";
constexpr int format_version = 1;

void require(bool condition, const char* key) {
  if (!condition) throw InputError(fmt::format("its metadata's '{}' is damaged", key));
}

SimulationConfig read_physics(const Json& physics) {
  require(physics.contains("model") && physics.contains("grid"), "physics");
  return read_simulation(parse_settings(physics.dump(), "metadata"));
}

Validity read_validity(const std::string& text, const NetworkSettings& network, int fields) {
  Validity validity = parse_json(text);
  require(validity.physics.is_array() && !validity.physics.empty() && !validity.alloys.empty() &&
              validity.conditions == network.conditions && validity.shortest > 0 &&
              validity.shortest <= validity.longest,
          "validity");
  for (const Validity::Alloy& alloy : validity.alloys) require(std::ssize(alloy.means) == fields, "validity");
  for (Json& physics : validity.physics) {
    const SimulationConfig config = read_physics(physics);
    require(config.model.fields() == fields, "validity");
    physics["model"] = resolved(config.model);
    physics["grid"]["spacing"] = config.grid.spacing;
  }
  return validity;
}

ModelFile interpret(Safetensors contents) {
  auto& metadata = contents.metadata;
  if (metadata["format"] != format_name) throw InputError("it is not a PhaseCast model");
  const long version = std::strtol(metadata["format_version"].c_str(), nullptr, 10);
  require(version > 0, "format_version");
  if (version > format_version) throw InputError(fmt::format("its format version {} needs a later PhaseCast", version));
  const NetworkSettings network = read_network(parse_settings(parse_json(metadata["network"]).dump(), "metadata"));
  Json physics = parse_json(metadata["physics"]);
  const int fields = read_physics(physics.at(0)).model.fields();
  ModelFile model{.network = network,
                  .encoding = {network.representation, fields},
                  .physics = std::move(physics),
                  .inputs = parse_json(metadata["inputs"]),
                  .progress = parse_json(metadata["progress"]),
                  .weights = {}};
  require(model.inputs.is_object(), "inputs");
  require(model.progress.is_object() && model.progress.value("updates", Json(0)).is_number_integer(), "progress");
  if (network.kind == Kind::leap) model.validity = read_validity(metadata["validity"], network, fields);
  for (auto& [name, array] : contents.arrays) {
    (name.starts_with("adam.") ? model.moments : model.weights)[name] = std::move(array);
  }
  return model;
}

}  // namespace

InputError unusable_model(const std::filesystem::path& file, const std::exception& cause) {
  return InputError(fmt::format("{}: cannot be used as a model: {}", file.string(), cause.what()));
}

void write_model(const std::filesystem::path& file, const ModelFile& model) {
  Safetensors contents{.metadata = {{"format", format_name},
                                    {"format_version", std::to_string(format_version)},
                                    {"network", resolved(model.network).dump()},
                                    {"physics", model.physics.dump()},
                                    {"inputs", model.inputs.dump()},
                                    {"progress", model.progress.dump()}},
                       .arrays = model.weights};
  if (model.network.kind == Kind::leap) contents.metadata["validity"] = Json(model.validity).dump();
  contents.arrays.insert(model.moments.begin(), model.moments.end());
  write_safetensors(file, contents);
}

ModelFile read_model_file(const std::filesystem::path& file) {
  Safetensors contents = read_safetensors(file);
  try {
    return interpret(std::move(contents));
  } catch (const std::exception& error) {
    throw unusable_model(file, error);
  }
}

std::string model_digest(const ModelFile& model) {
  std::string parts = resolved(model.network).dump();
  for (const auto& [name, array] : model.weights) parts += name + values_digest(array.values);
  return digest(parts);
}

void expect_same_inputs(const Json& stored, const Json& wanted, const std::filesystem::path& product) {
  if (stored == wanted) return;
  // A changed setting says more than the digests that it may change too.
  std::string key;
  for (const Json& change : Json::diff(stored, wanted)) {
    if (key.empty() || key.starts_with("/digests")) key = change.at("path");
  }
  const Json::json_pointer place(key.ends_with("/-") ? key.erase(key.size() - 2) : key);
  const auto shown = [&](const Json& inputs) { return inputs.contains(place) ? inputs[place].dump() : "not set"; };
  std::ranges::replace(key, '/', '.');
  const std::string change =
      key.starts_with(".digests.")
          ? fmt::format("the contents of {} differ", key.substr(std::strlen(".digests.")))
          : fmt::format("{} was {}, and is now {}", key.erase(0, 1), shown(stored), shown(wanted));
  throw InputError(fmt::format("{}: was made from other settings or data: {}. Remove it, or choose another --out",
                               product.string(), change));
}

}  // namespace phasecast::learn
