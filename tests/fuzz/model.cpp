// Model files and training checkpoints, through to a leap. An input that starts with a brace is a header alone: it gets
// its length and tensors of zeros here, so that the fuzzer can insert and delete text.

#include "core/analysis/measures.hpp"
#include "core/config/load.hpp"
#include "core/files.hpp"
#include "learn/leap/leaper.hpp"
#include "learn/leap/unet.hpp"
#include "learn/models/model_file.hpp"
#include "tests/fuzz/target.hpp"

namespace phasecast::fuzz {
namespace {

using namespace learn;

constexpr std::size_t length_bytes = sizeof(std::uint64_t), zero_bytes = 1 << 18;

std::string header_of(const std::string& file) {
  std::uint64_t length = 0;
  file.copy(reinterpret_cast<char*>(&length), length_bytes);
  return file.substr(length_bytes, length);
}

/// A shipped model's metadata, cut short, on the smallest network.
std::string small_leap_model(const std::string& name, const std::vector<std::string>& conditions) {
  ModelFile model = read_model_file(project / "learn/pretrained" / (name + ".safetensors"));
  model.network.filters = {32};
  model.network.blocks = {1};
  model.network.conditions = model.validity.conditions = conditions;
  model.inputs["digests"]["data"] = {{"train", {"0123"}}};
  model.physics = model.validity.physics = Json::array({model.physics.front()});
  model.validity.alloys.resize(2);
  model.weights.clear();
  const auto declare = [&](const std::string& key, const std::vector<Index>& shape, double /*fan_in*/) {
    model.weights[key] = {shape, std::vector<float>(std::reduce(shape.begin(), shape.end(), 1L, std::multiplies()))};
    return 0;
  };
  const UNet<int> layers(model.network, model.encoding.fields, declare);
  write_model(scratch() / "seed", model);
  return header_of(read_file(scratch() / "seed"));
}

void leap(const ModelFile& model) {
  SimulationConfig config = read_simulation(parse_settings(model.physics[0].dump(), "model"));
  config.grid.size = {4, 4, 1};
  Frame frame{config.grid.size, model.encoding.fields, std::vector(model.encoding.fields * config.grid.cells(), 0.3F)};
  frame.values[0] = 0.4F;
  const std::vector<double> means = mean_composition(frame);
  model.validity.against_physics(config);
  model.validity.against_means(means);
  model.validity.against_state(config, frame);
  try {
    Leaper(model.network, model.weights, config.model, config.grid).leap(frame, model.validity.longest, means);
  } catch (const Error& error) {
    if (error.code() != ExitCode::diverged) throw;  // Well-formed numbers can be too large to forecast with.
  }
}

}  // namespace

std::vector<std::string> seeds() {
  const std::string model = read_file(project / "tests/learn/fixtures/version_1.safetensors");
  return {model, header_of(model), read_file(project / "tests/learn/fixtures/version_1.checkpoint"),
          small_leap_model("binary", {"kappa"}), small_leap_model("ternary", {"chi"})};
}

void read(std::string_view input) {
  const std::filesystem::path file = scratch() / "model.safetensors";
  if (const std::uint64_t length = input.size(); input.starts_with('{')) {
    put(file, std::string(reinterpret_cast<const char*>(&length), length_bytes).append(input));
    std::filesystem::resize_file(file, length_bytes + length + zero_bytes);
  } else {
    put(file, input);
  }
  const ModelFile model = read_model_file(file);
  model_digest(model);
  if (model.network.kind == Kind::leap) leap(model);
  try {
    expect_same_inputs(model.inputs, {{"digests", {{"data", {{"train", {"0123", "4567"}}}}}}}, file);
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the seeds too were made from other inputs.
  }
}

}  // namespace phasecast::fuzz
