#include <CLI/CLI.hpp>

#include "core/config/load.hpp"
#include "core/mpi/run_ranks.hpp"
#include "core/stop_request.hpp"
#include "learn/evaluate/evaluate.hpp"
#include "learn/evaluate/forecast.hpp"
#include "learn/models/runtime.hpp"
#include "learn/train/train.hpp"

namespace phasecast::learn {
namespace {

using Command = std::function<void(const Communicator&)>;

/// A path from the command line as a setting, without passing it through YAML.
Setting::NodePointer path_node(const std::string& option, const std::string& path) {
  const auto origin = std::make_shared<const Setting::Origin>(option, ".");
  return std::make_shared<const Setting::Node>(
      Setting::Node{.kind = Setting::Kind::scalar, .text = path, .origin = origin});
}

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
      for (const std::string& path : data) list.children.emplace_back("", path_node("--data", path));
      if (!data.empty()) result = result.with("data", Setting(std::make_shared<const Setting::Node>(list)));
      result = apply_overrides(result, assignments);
    });
    return result;
  }
};

Command add_train(CLI::App& command) {
  const auto job = std::make_shared<JobOptions>();
  const auto options = std::make_shared<TrainOptions>();
  job->add_to(command, "network, training, data and start_from",
              "Shards or folders; of a data set, its train and valid splits");
  command.add_option("--out", options->out, "The model to write")->type_name("FILE.safetensors")->required();
  command.add_option("--checkpoint-every", options->checkpoint_seconds, "Seconds between checkpoints")
      ->check(CLI::Range(0.0, 1e9).description(""))
      ->capture_default_str();
  command.add_option("--cache-mb", options->cache_megabytes, "MiB of frames that each rank may keep")
      ->check(CLI::Range(0.0, 1e9).description(""))
      ->capture_default_str();
  command.add_flag("--quiet", options->quiet, "Print only errors");
  command.footer(R"(Omitted keys take the paper's values. The same command resumes a stopped training.

Example:
  phasecast train --data run.h5 --set training.from=500 --set training.to=900 \
    --set network.cell=gru --out gru.safetensors)");
  return [=](const Communicator& world) {
    listen_for_stop();
    train(world, job->settings(world), *options);
  };
}

Command add_evaluate(CLI::App& command) {
  struct Options : JobOptions {
    std::string model, out;
    bool quiet = false;
  };
  const auto options = std::make_shared<Options>();
  options->add_to(command, "model, data and evaluation", "Shards or folders; of a data set, its test split");
  command.add_option("--model", options->model, "A trained model")->type_name("FILE");
  command.add_option("--out", options->out, "The folder for scores.csv and kept frames")->type_name("DIR")->required();
  command.add_flag("--quiet", options->quiet, "Print only errors");
  command.footer(R"(By default it scores one step ahead, over each whole trajectory.

Example:
  phasecast evaluate --model gru.safetensors --data run.h5 --out rollout \
    --set "evaluation={kind: rollout, from: 910, steps: 20, keep: all}")");
  return [=](const Communicator& world) {
    listen_for_stop();
    Setting settings = options->settings(world);
    if (!options->model.empty()) settings = settings.with("model", Setting(path_node("--model", options->model)));
    evaluate(world, settings, options->out, options->quiet);
  };
}

Command add_forecast(CLI::App& command) {
  const auto options = std::make_shared<ForecastOptions>();
  command.add_option("--model", options->model, "A trained model")->type_name("FILE")->required();
  command.add_option("--from", options->from, "A shard, or an .npy field")->type_name("FILE")->required();
  command.add_option("--at", options->at, "The start's time; by default a shard's last, and 0 for a field")
      ->type_name("TIME")
      ->check(CLI::Range(0.0, 1e15).description(""));
  command.add_option("--previous", options->previous, "The .npy fields before --from, oldest first")->type_name("FILE");
  command.add_option("--duration", options->duration, "A multiple of the model's interval")->required();
  command.add_option("--out", options->out, "The shard to write")->type_name("FILE.h5")->required();
  command.add_option("--set", options->assignments, "Override the physics of an .npy field")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  command.add_flag("--quiet", options->quiet, "Print no progress");
  command.footer(R"(A model with two input frames also needs the frame one interval before the start.

Examples:
  phasecast forecast --model gru.safetensors --from run.h5 --at 910 \
    --duration 200 --out forecast.h5
  phasecast forecast --model gru.safetensors --previous t900.npy \
    --from t910.npy --duration 200 --out forecast.h5)");
  return [=](const Communicator& world) { forecast(world, *options); };
}

int run(int argc, char** argv) {
  CLI::App app("Trains, evaluates and runs forecasters", "phasecast");
  app.require_subcommand(1);
  const std::map<std::string, Command> commands{
      {"train", add_train(*app.add_subcommand("train", "Train one model; also under mpirun or srun"))},
      {"evaluate", add_evaluate(*app.add_subcommand("evaluate", "Score a model beside the trivial forecasts"))},
      {"forecast", add_forecast(*app.add_subcommand("forecast", "Advance a field with a trained model"))}};
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help) {
    return app.exit(help);
  } catch (const CLI::ParseError& error) {
    return run_ranks([&](const Communicator&) {
      throw CollectiveError(std::string(error.what()) + "; see --help", ExitCode::bad_input);
    });
  }
  return run_ranks([&](const Communicator& world) {
    prepare_for_networks(world);
    commands.at(app.get_subcommands().front()->get_name())(world);
  });
}

}  // namespace
}  // namespace phasecast::learn

int main(int argc, char** argv) { return phasecast::learn::run(argc, argv); }
