#include <CLI/CLI.hpp>
#include <iostream>

#include "campaign/commands.hpp"
#include "campaign/plan/stored_data.hpp"
#include "campaign/starter.hpp"
#include "campaign/tools/commands.hpp"
#include "campaign/workers.hpp"
#include "core/config/load.hpp"
#include "core/error.hpp"
#include "core/help.hpp"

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
}

/// Only a campaign's tasks call these.
void add_task_commands(CLI::App& app, campaign::Options& options) {
  const auto add = [&](const char* name, void (*action)(const Setting&, const std::filesystem::path&)) {
    CLI::App& command = *app.add_subcommand(name)->group("");
    command.add_option("job", options.file)->required();
    command.add_option("--out", options.out)->required();
    command.callback([&options, action] { action(load_settings(options.file), options.out); });
  };
  add("summarise", campaign::summarise);
  add("copy-shard", campaign::copy_shard);
}

void add_starting_commands(CLI::App& app) {
  const auto file = std::make_shared<std::string>("campaign.yaml"), kind = std::make_shared<std::string>("campaign");
  CLI::App& init = *app.add_subcommand("init", "Write a commented campaign to start from, and its schema for editors");
  init.add_option("file", *file, "The campaign to write")->capture_default_str();
  init.footer("Example: phasecast init study.yaml");
  init.callback([file] { campaign::write_starter(*file); });

  CLI::App& schema = *app.add_subcommand("schema", "Print the JSON Schema of a kind of settings file");
  schema.add_option("kind", *kind, "Of the file")->check(CLI::IsMember(campaign::file_kinds()))->capture_default_str();
  schema.footer("Example: phasecast schema simulation > simulation.schema.json");
  schema.callback([kind] { std::cout << campaign::schema_of(*kind); });
}

void require_command(CLI::App& app, const std::string& word) {
  std::vector<std::string_view> listed;
  for (const CLI::App* command : app.get_subcommands({})) {
    if (command->get_name() == word) return;
    if (!command->get_group().empty()) listed.emplace_back(command->get_name());
  }
  throw InputError("no command '" + word + "'" + suggest(word, listed) + ". Each has --help");
}

int dispatch(int argc, char** argv) {
  CLI::App app("Cahn-Hilliard simulations, and forecasters trained on them", "phasecast");
  app.set_version_flag("--version", PHASECAST_VERSION);
  app.require_subcommand(1);
  campaign::Options options;
  add_starting_commands(app);
  add_campaign_commands(app, options);
  add_task_commands(app, options);
  // The driver never sends these here; they are listed for --help.
  for (const WorkerCommand& command : worker_commands) app.add_subcommand(command.name, command.summary);
  add_tool_commands(app);
  keep_examples_whole(app);
  if (argc > 1 && !std::string_view(argv[1]).starts_with('-')) require_command(app, argv[1]);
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
