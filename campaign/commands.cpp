#include "campaign/commands.hpp"

#include <fmt/core.h>

#include <csignal>

#include "campaign/plan/alloys.hpp"
#include "campaign/report/figures.hpp"
#include "campaign/report/report.hpp"
#include "campaign/results/exports.hpp"
#include "campaign/run/folder.hpp"
#include "campaign/run/launch.hpp"
#include "campaign/run/process.hpp"
#include "campaign/run/room.hpp"
#include "campaign/slurm/job.hpp"
#include "campaign/slurm/scripts.hpp"
#include "campaign/slurm/status.hpp"
#include "campaign/slurm/submit.hpp"
#include "core/config/load.hpp"
#include "core/machine.hpp"
#include "core/store/data_set.hpp"

namespace phasecast::campaign {
namespace {

using namespace std::chrono_literals;
namespace fs = std::filesystem;

constexpr std::size_t most_alloys = 24;
constexpr int most_rounds = 4;  // Of making damaged products again.

struct Planned {
  explicit Planned(Source from) : source(std::move(from)), settings(source.settings()), campaign(settings) {}
  explicit Planned(const Options& options) : Planned(name_source(options.file, options.assignments)) {
    refuse_swept_assignments(settings, options.assignments);
    if (!options.out.empty()) require_inputs_apart(settings, options.out);
  }

  Source source;
  Setting settings;
  Campaign campaign;
};

void warn(const Campaign& campaign) {
  for (const std::string& sentence : unseparated_training(campaign))
    fmt::print(stderr, "phasecast: warning: {}\n", sentence);
}

/// Returns the tasks' statuses.
std::vector<Status> write_products(const Planned& planned, const CampaignFolder& folder) try {
  const Results results(planned.campaign, folder.root());
  export_tables(results);
  write_report(results, planned.source.quoted());
  fmt::print(stderr, "wrote {} and {}\n", (folder.root() / "results.csv").string(),
             (folder.root() / "report.html").string());
  return results.statuses();
} catch (const InputError& error) {
  const std::string_view message = error.what();
  if (message.find((folder.root() / "tasks/").string()) == std::string_view::npos) throw;
  throw InputError(fmt::format("{}; remove that task's folder, and `phasecast run` makes it again", message));
}

std::size_t count_unfinished(const std::vector<Status>& statuses) {
  return statuses.size() - std::ranges::count(statuses, State::finished, &Status::state);
}

void require_finished(const std::vector<Status>& statuses) {
  const std::size_t missing = count_unfinished(statuses);
  if (missing == 0) return;
  throw Error(
      fmt::format("{} of {} tasks failed or need one that did; the report names them", missing, statuses.size()),
      exit_code_of(statuses));
}

/// `status` and `cancel` take the folder alone, or a campaign and --out as the other commands do.
fs::path folder_named(const Options& options) {
  const fs::path root = options.out.empty() ? options.file : options.out;
  if (root.empty()) throw InputError("name the campaign's folder");
  if (!fs::is_directory(root)) throw InputError(fmt::format("{} is not a campaign's folder", root.string()));
  return fs::canonical(root);
}

slurm::Site read_site(const Options& options) {
  const Setting profile = apply_overrides(options.site.empty() ? Setting() : load_settings(options.site),
                                          options.site_assignments, ".", "--site-set");
  slurm::Site as_written = slurm::read_site(profile, false);
  try {
    return slurm::read_site(profile, true);
  } catch (const Error& error) {
    if (!options.dry_run) throw;
    fmt::print(stderr, "taking defaults for cores_per_node and time, since {}\n", error.what());
    return as_written;
  }
}

}  // namespace

void plan(const Options& options) {
  const Planned planned(options);
  const Campaign& campaign = planned.campaign;
  const std::vector<bool> finished =
      options.out.empty() ? std::vector<bool>(campaign.tasks.size()) : campaign.tasks.finished(options.out);
  check_simulations(campaign, finished, Thoroughness::sample);
  if (options.list) fmt::print("{}", list_tasks(campaign, finished));
  if (!options.list) {
    fmt::print("{}\n{}", describe_plan(campaign, finished),
               describe_alloys(campaign, options.alloys ? SIZE_MAX : most_alloys));
  }
  warn(campaign);
}

void run(const Options& options) {
  const Planned planned(options);
  const Campaign& campaign = planned.campaign;
  check_workers(campaign.tasks);
  check_mpirun(campaign.tasks);
  check_gnuplot();
  slurm::require_no_jobs(options.out);
  const MemoryLimit memory = memory_limit();  // While SLURM's variables are still set.
  forget_launcher();
  const std::vector<bool> finished = campaign.tasks.finished(options.out);
  require_task_memory(campaign.tasks, finished, memory);
  require_shard_space(campaign, options.out);
  check_simulations(campaign, finished, Thoroughness::all);
  const CampaignFolder folder(options.out);
  save_source(planned.source, CampaignFolder::source_file(folder.root()));
  hold_signals();
  fmt::print(stderr, "{}\n", describe_plan(campaign, finished));
  warn(campaign);
  folder.link_products(campaign);
  Allocation allocation = options.allocation;
  allocation.memory = memory.bytes;
  if (allocation.cores == 0) allocation.cores = allowed_cores();
  Outcome outcome{.lost_inputs = true};
  for (int round = 0; round < most_rounds && outcome.lost_inputs && !outcome.stopped; ++round) {
    outcome = execute_tasks(campaign.tasks, folder.root(), campaign.tasks.finished(folder.root()), allocation);
  }
  folder.link_products(campaign);
  if (outcome.stopped) throw Error("stopped; the same command resumes the campaign", ExitCode::stopped);
  require_finished(write_products(planned, folder));
}

void submit(const Options& options) {
  const Planned planned(options);
  const Campaign& campaign = planned.campaign;
  slurm::check_folder_name(fs::weakly_canonical(fs::absolute(options.out)));
  forget_launcher();
  const slurm::Site site = read_site(options);
  check_workers(campaign.tasks);
  check_gnuplot();
  if (!options.dry_run) require_shard_space(campaign, options.out);
  check_simulations(campaign, campaign.tasks.finished(options.out), Thoroughness::sample);
  warn(campaign);
  const CampaignFolder folder(options.out, 30s);
  if (slurm::submit(planned.source, campaign.tasks, folder, site, options.dry_run) || options.dry_run) return;
  folder.link_products(campaign);
  write_products(planned, folder);
}

void status(const Options& options) {
  const fs::path root = folder_named(options), saved = CampaignFolder::source_file(root);
  const bool named = !options.out.empty() && !options.file.empty();
  if (!named && !options.assignments.empty()) throw InputError("--set needs the campaign file and --out");
  if (!named && !fs::exists(saved)) {
    throw InputError(fmt::format("{} does not record a campaign; name the campaign file and --out", root.string()));
  }
  const Planned planned(named ? name_source(options.file, options.assignments) : restore_source(saved));
  fmt::print("{}", slurm::describe_status(planned.campaign.tasks, root, options.json));
}

void cancel(const Options& options) {
  const fs::path root = folder_named(options);
  if (!fs::exists(root / "slurm")) {
    const std::optional<std::string> holder = CampaignFolder::holder(root);
    throw InputError(fmt::format("{} has never been submitted{}", root.string(),
                                 holder ? fmt::format("; Ctrl-C or SIGTERM stops its run, {}", *holder) : ""));
  }
  slurm::cancel(root);
}

void report(const Options& options) {
  const Planned planned(options);
  check_gnuplot();
  if (std::ranges::count(planned.campaign.tasks.finished(options.out), true) == 0) {
    throw InputError(fmt::format("{} holds no finished task of {}", options.out.string(), options.file.string()));
  }
  const CampaignFolder folder(options.out);

  const std::vector<Status> statuses = write_products(planned, folder);
  if (const std::size_t missing = count_unfinished(statuses); missing > 0) {
    fmt::print(stderr, "{} of {} tasks are not finished; the report names them\n", missing, statuses.size());
  }
}

void job(const Options& options) {
  hold_signals();
  if (options.warned) std::raise(SIGUSR1);
  slurm::RunningJob running(options.file);
  if (running.cancelled()) throw Error("this submission has been cancelled; submit the campaign again");
  const Planned planned(restore_source(running.submission().source()));
  if (!running.reports()) return running.run(planned.campaign.tasks, options.allocation);
  const CampaignFolder folder(running.submission().root, 10min);
  folder.link_products(planned.campaign);
  const std::vector<Status> statuses = write_products(planned, folder);
  slurm::RunningJob::close();
  require_finished(statuses);
}

void summarise(const Setting& job, const std::filesystem::path& out) {
  std::vector<std::filesystem::path> shards;
  for (const Setting& shard : job["shards"].items()) shards.push_back(shard.path());
  write_statistics(shards, out);
}

}  // namespace phasecast::campaign
