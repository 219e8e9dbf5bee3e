#include <CLI/CLI.hpp>

#include "campaign/commands.hpp"
#include "campaign/tools/commands.hpp"
#include "campaign/workers.hpp"
#include "core/error.hpp"

namespace phasecast {
namespace {

CLI::App& add_campaign_command(CLI::App& app, const std::string& name, const std::string& summary,
                               campaign::Options& options, void (*action)(const campaign::Options&)) {
  CLI::App& command = *app.add_subcommand(name, summary);
  command.add_option("campaign", options.file, "The campaign file")->required();
  command.add_option("--out", options.out, "The campaign's folder")->type_name("DIR")->required(name != "plan");
  command.add_option("--set", options.assignments, "Override a key of the file")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  command.footer("Example: phasecast " + name + " configs/quickstart.yaml --out runs/quickstart");
  command.callback([&options, action] { action(options); });
  return command;
}

void add_campaign_commands(CLI::App& app, campaign::Options& options) {
  add_campaign_command(app, "plan", "Check a campaign, and show what it would run", options, campaign::plan)
      .add_flag("--list", options.list, "List every task");
  add_campaign_command(app, "run", "Run or resume a campaign on this machine", options, campaign::run)
      .add_option("--cores", options.cores, "The cores to use; all by default")
      ->check(CLI::Range(1, 1 << 16));
  add_campaign_command(app, "report", "Write a campaign's tables and report from what is finished", options,
                       campaign::report);

  CLI::App& summarise = *app.add_subcommand("summarise")->group("");  // Only a campaign's tasks call it.
  summarise.add_option("job", options.file)->required();
  summarise.add_option("--out", options.out)->required();
  summarise.callback([&options] { campaign::summarise(options.file, options.out); });
}

int dispatch(int argc, char** argv) {
  CLI::App app("Cahn-Hilliard simulations, and forecasters trained on them", "phasecast");
  app.set_version_flag("--version", PHASECAST_VERSION);
  app.require_subcommand(1);
  campaign::Options options;
  add_campaign_commands(app, options);
  // The driver never sends these here; they are listed for --help.
  for (const WorkerCommand& command : worker_commands) app.add_subcommand(command.name, command.summary);
  add_tool_commands(app);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : static_cast<int>(ExitCode::bad_input);
  }
  return 0;
}

}  // namespace
}  // namespace phasecast

int main(int argc, char** argv) {
  try {
    return phasecast::dispatch(argc, argv);
  } catch (const std::exception& error) {
    return phasecast::report(error);
  }
}
