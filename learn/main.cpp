#include "core/config/given_text.hpp"
#include "core/config/load.hpp"
#include "core/mpi/run_ranks.hpp"
#include "core/stop_request.hpp"
#include "learn/command_line.hpp"
#include "learn/evaluate/evaluate.hpp"
#include "learn/forecast/recurrent.hpp"
#include "learn/models/adopt.hpp"
#include "learn/models/runtime.hpp"
#include "learn/self_test/self_test.hpp"
#include "learn/train/train.hpp"

namespace phasecast::learn {
namespace {

using Command = std::function<void(const Communicator&)>;

/// An optional file of settings, and the options that override it.
struct JobOptions {
  std::string file;
  std::vector<std::string> data;
  std::vector<std::string> assignments;

  void add_to(CLI::App& command, const std::string& sections, const std::string& data_help) {
    command.add_option("CONFIG", file, "YAML with the sections " + sections);
    command.add_option("--data", data, data_help)->type_name("PATH");
    command.add_option("--set", assignments, "Override any key")->type_name("KEY=VALUE")->allow_extra_args(false);
  }

  Setting settings(const Communicator& world) const {
    Setting result;
    world.together([&] {
      result = file.empty() ? Setting() : load_settings(file);
      Setting::Node list{.kind = Setting::Kind::list};
      for (const std::string& path : data) list.children.emplace_back("", given_text("--data", path));
      if (!data.empty()) result = result.with("data", Setting(std::make_shared<const Setting::Node>(list)));
      result = apply_overrides(result, assignments);
    });
    return result;
  }
};

void add_timeout(CLI::App& command, double& seconds) {
  command.add_option("--timeout", seconds, "Seconds without progress after which several ranks give up")
      ->check(number_from(1, 1e6))
      ->capture_default_str();
}

Command add_train(CLI::App& command) {
  const auto job = std::make_shared<JobOptions>();
  const auto options = std::make_shared<TrainOptions>();
  job->add_to(command, "network, training, data, start_from, device and precision",
              "Shards or folders; of a data set, its train and valid splits");
  command.add_option("--out", options->out, "The model to write")->type_name("FILE.safetensors")->required();
  command.add_option("--checkpoint-every", options->checkpoint_seconds, "Seconds between checkpoints")
      ->check(CLI::Range(0.0, 1e9).description(""))
      ->capture_default_str();
  command.add_option("--cache-mb", options->cache_megabytes, "MiB of frames that each rank may keep")
      ->check(CLI::Range(0.0, 1e9).description(""))
      ->capture_default_str();
  add_timeout(command, options->timeout_seconds);
  command.add_flag("--quiet", options->quiet, "Print only errors");
  command.footer(R"(Omitted keys take the paper's values. The same command resumes a stopped training.

Example:
  phasecast train --data run.h5 --set training.from=500 --set training.to=900 \
    --set network.cell=gru --out gru.safetensors)");
  return [=](const Communicator& world) {
    listen_for_stop();
    const Setting settings = job->settings(world);
    if (settings["adopt"].present()) {
      world.on_root([&] { adopt_model(settings["adopt"], options->out); });
    } else {
      train(world, settings, *options);
    }
  };
}

Command add_self_test(CLI::App& command) {
  const auto options = std::make_shared<SelfTestOptions>();
  const auto keys = std::make_shared<std::map<std::string, std::string>>();
  command.add_option("--device", (*keys)["device"], "auto, cpu or gpu");
  command.add_option("--precision", (*keys)["precision"], "On a GPU, mixed or float32");
  const auto add_count = [&](const char* name, int& value, const char* help, int least, int most) {
    command.add_option(name, value, help)->check(CLI::Range(least, most).description(""))->capture_default_str();
  };
  add_count("--batch", options->batch, "Windows for each rank", 1, 1024);
  add_count("--size", options->size, "Cells along each side of the grid", 16, 1024);
  add_count("--updates", options->updates, "Updates in each timing", 1, 1 << 20);
  add_timeout(command, options->timeout_seconds);
  command.footer(R"(It reads and writes no files, and exits 1 if a check fails.

Example:
  srun --mpi=pmix phasecast self-test --device gpu)");
  return [=](const Communicator& world) {
    Setting settings;
    for (const auto& [key, text] : *keys) {
      if (!text.empty()) settings = settings.with(key, Setting(given_text("--" + key, text)));
    }
    self_test(world, read_device_wish(world, settings), *options);
  };
}

Command add_evaluate(CLI::App& command) {
  struct Options : JobOptions {
    std::string model, out;
    bool quiet = false;
  };
  const auto options = std::make_shared<Options>();
  options->add_to(command, "model, data and evaluation", "Shards or folders; of a data set, its test split");
  command.add_option("--model", options->model, "binary, ternary or a trained model")->type_name("NAME_OR_FILE");
  command.add_option("--out", options->out, "The folder for scores.csv and kept frames")->type_name("DIR")->required();
  command.add_flag("--quiet", options->quiet, "Print only errors");
  command.footer(R"(By default it scores one step ahead, over each whole trajectory.

Example:
  phasecast evaluate --model gru.safetensors --data run.h5 --out rollout \
    --set "evaluation={kind: rollout, from: 910, steps: 20, keep: all}")");
  return [=](const Communicator& world) {
    listen_for_stop();
    Setting settings = options->settings(world);
    if (!options->model.empty()) settings = settings.with("model", Setting(given_text("--model", options->model)));
    evaluate(world, settings, options->out, options->quiet);
  };
}

/// phasecast-forecast hands over the recurrent models.
Command add_recurrent_forecast(CLI::App& app) {
  const auto options = std::make_shared<ForecastOptions>();
  add_forecast(app, *options);
  return [=](const Communicator& world) { world.on_root([&] { forecast_recurrent(*options); }); };
}

int run(int argc, char** argv) {
  CLI::App app("Trains, evaluates and runs forecasters", "phasecast");
  const std::map<std::string, Command> commands{
      {"train", add_train(*app.add_subcommand("train", "Train one model; also under mpirun or srun"))},
      {"evaluate", add_evaluate(*app.add_subcommand("evaluate", "Score a model beside the trivial forecasts"))},
      {"self-test", add_self_test(*app.add_subcommand("self-test", "Check and time training on these ranks"))},
      {"forecast", add_recurrent_forecast(app)}};
  if (const std::optional<int> code = parse(app, argc, argv)) return *code;
  return run_ranks([&](const Communicator& world) {
    prepare_for_networks(world);
    commands.at(app.get_subcommands().front()->get_name())(world);
  });
}

}  // namespace
}  // namespace phasecast::learn

int main(int argc, char** argv) { return phasecast::learn::run(argc, argv); }
