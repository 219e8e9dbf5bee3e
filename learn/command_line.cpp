#include "learn/command_line.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "core/help.hpp"
#include "core/mpi/run_ranks.hpp"
#include "learn/evaluate/settings.hpp"

namespace phasecast::learn {

CLI::Validator number_from(double lowest, double highest) {
  const auto check = [=](const std::string& text) {
    const double value = std::strtod(text.c_str(), nullptr);
    return value >= lowest && value <= highest
               ? ""
               : fmt::format("must be from {:g} to {:g}, found {}", lowest, highest, text);
  };
  return {check, ""};
}

CLI::App& add_forecast(CLI::App& app, ForecastOptions& options) {
  const CLI::Validator length = number_from(1e-12);
  CLI::App& command = *app.add_subcommand("forecast", "Advance a field with a trained model");
  command.add_option("--model", options.models, "binary, ternary or a trained model; several are an ensemble")
      ->type_name("NAME_OR_FILE")
      ->required();
  command.add_option("--from", options.from, "A shard, or an .npy field")->type_name("FILE")->required();
  command.add_option("--at", options.at, "The start's time; by default a shard's last, and 0 for a field")
      ->type_name("TIME")
      ->check(number_from(0));
  command.add_option("--duration", options.duration, "How far to forecast")
      ->type_name("TIME")
      ->check(length)
      ->required();
  command.add_option("--out", options.out, "The shard to write")->type_name("FILE.h5")->required();
  command.add_option("--leap", options.leap, "The length of a leap; with --hybrid, the first and longest tried")
      ->type_name("TIME")
      ->check(length);
  command
      .add_option("--save-every", options.save_every,
                  "Time between saved frames; by default whole leaps, for at most 50 frames")
      ->type_name("TIME")
      ->check(length);
  CLI::Option* hybrid =
      command.add_flag("--hybrid", options.hybrid, "Check each leap, and let the solver do what the model cannot");
  command
      .add_option(
          "--tolerance", options.tolerance,
          fmt::format("The MSE allowed between a leap and two half leaps; by default {:g}", default_hybrid_tolerance))
      ->type_name("MSE")
      ->check(length)
      ->needs(hybrid);
  command.add_option("--set", options.assignments, "Override the physics of an .npy field")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  command
      .add_option("--previous", options.previous, "For a recurrent model: the .npy fields before --from, oldest first")
      ->type_name("FILE");
  command.add_flag("--quiet", options.quiet, "Print no progress");
  command.footer(
      R"(By default a leap is the model's interval. Longer ones are quicker, but keep only the domains' statistics, and
not for many leaps. A recurrent model goes in whole intervals.

Examples:
  phasecast forecast --model ternary --from run.h5 --at 900 --duration 10000 --out forecast.h5
  phasecast forecast --model binary --from field.npy --duration 2000 --hybrid --out checked.h5)");
  return command;
}

std::optional<int> parse(CLI::App& app, int argc, char** argv) {
  app.require_subcommand(1);
  keep_examples_whole(app);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help) {
    return app.exit(help);
  } catch (const CLI::ParseError& error) {
    return run_ranks([&](const Communicator&) {
      throw CollectiveError(std::string(error.what()) + "; see --help", ExitCode::bad_input);
    });
  }
  return std::nullopt;
}

}  // namespace phasecast::learn
