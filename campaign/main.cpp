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

/// For a command that needs only the folder.
CLI::App& add_folder_command(CLI::App& app, const std::string& name, const std::string& summary,
                             campaign::Options& options, void (*action)(const campaign::Options&)) {
  CLI::App& command = add_campaign_command(app, name, summary, options, action);
  command.get_option("campaign")->required(false)->description("The campaign's folder, or with --out its file");
  command.get_option("--out")->required(false);
  command.footer("Example: phasecast " + name + " runs/quickstart");
  return command;
}

void add_allocation_options(CLI::App& command, campaign::Allocation& allocation) {
  command.add_option("--cores", allocation.cores, "The cores to use; all by default")->check(CLI::Range(1, 1 << 30));
  command.add_option("--checkpoint-every", allocation.checkpoint_seconds, "Wall time between a task's checkpoints")
      ->check(CLI::Range(0.0, 1e9).description(""))
      ->type_name("SECONDS");
}

void add_cluster_commands(CLI::App& app, campaign::Options& options) {
  CLI::App& submit =
      add_campaign_command(app, "submit", "Run or resume a campaign on a SLURM cluster", options, campaign::submit);
  submit.add_option("--site", options.site, "The cluster's profile")->type_name("FILE")->envname("PHASECAST_SITE");
  submit.add_option("--site-set", options.site_assignments, "Override a key of the profile")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  submit.add_flag("--dry-run", options.dry_run, "Write the job scripts, and submit nothing");
  add_folder_command(app, "status", "Show a campaign's tasks, jobs and failures", options, campaign::status)
      .add_flag("--json", options.json, "Print JSON");
  add_folder_command(app, "cancel", "Stop a campaign's jobs, with checkpoints", options, campaign::cancel);

  CLI::App& job = *app.add_subcommand("job")->group("");  // Only a job's script calls it.
  job.add_option("tasks", options.file)->required();
  job.add_option("launcher", options.allocation.launcher);
  add_allocation_options(job, options.allocation);
  job.get_option("--cores")->required();
  job.add_option("--grace", options.allocation.grace_seconds);
  job.add_flag("--warned", options.warned);
  job.callback([&options] { campaign::job(options); });
}

void add_campaign_commands(CLI::App& app, campaign::Options& options) {
  CLI::App& plan =
      add_campaign_command(app, "plan", "Check a campaign, and show what it would run", options, campaign::plan);
  plan.add_flag("--list", options.list, "List every task");
  plan.add_flag("--alloys", options.alloys, "Show every alloy's wavelength and time to separate")->excludes("--list");
  add_allocation_options(
      add_campaign_command(app, "run", "Run or resume a campaign on this machine", options, campaign::run),
      options.allocation);
  add_cluster_commands(app, options);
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
