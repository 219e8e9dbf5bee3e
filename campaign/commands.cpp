#include "campaign/commands.hpp"

#include <fmt/core.h>

#include <set>

#include "campaign/report/figures.hpp"
#include "campaign/report/report.hpp"
#include "campaign/results/exports.hpp"
#include "campaign/run/folder.hpp"
#include "campaign/run/launch.hpp"
#include "campaign/run/local.hpp"
#include "campaign/run/process.hpp"
#include "core/config/load.hpp"
#include "core/machine.hpp"
#include "core/store/data_set.hpp"

namespace phasecast::campaign {
namespace {

/// A campaign file, read once: the report quotes what was run, even if the file is edited meanwhile.
struct Source {
  explicit Source(const Options& options)
      : campaign(load_settings(options.file, options.assignments)), text(read_file(options.file)) {
    for (const std::string& assignment : options.assignments) text += "\n# --set " + assignment;
  }

  Campaign campaign;
  std::string text;
};

/// Returns the tasks' statuses.
std::vector<Status> write_products(const Source& source, const CampaignFolder& folder) try {
  const Results results(source.campaign, folder.root());
  export_tables(results);
  write_report(results, source.text);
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

/// That of the failed tasks, if they agree on bad input or on divergence.
ExitCode exit_code_of(const std::vector<Status>& statuses) {
  std::set<ExitCode> codes;
  for (const Status& status : statuses) {
    if (status.state == State::failed) codes.insert(static_cast<ExitCode>(status.record.exit_code));
  }
  return codes == std::set{ExitCode::bad_input} || codes == std::set{ExitCode::diverged} ? *codes.begin()
                                                                                         : ExitCode::failure;
}

}  // namespace

void plan(const Options& options) {
  const Campaign campaign(load_settings(options.file, options.assignments));
  const std::vector<bool> finished =
      options.out.empty() ? std::vector<bool>(campaign.tasks.size()) : campaign.tasks.finished(options.out);
  check_simulations(campaign, finished, Thoroughness::sample);
  fmt::print("{}", options.list ? list_tasks(campaign, finished) : describe_plan(campaign, finished));
}

void run(const Options& options) {
  const Source source(options);
  const Campaign& campaign = source.campaign;
  check_programs(campaign.tasks);
  check_gnuplot();
  const std::vector<bool> finished = campaign.tasks.finished(options.out);
  check_simulations(campaign, finished, Thoroughness::all);
  const CampaignFolder folder(options.out);
  hold_signals();
  fmt::print(stderr, "{}\n", describe_plan(campaign, finished));
  folder.link_data_sets(campaign);
  const bool ended = run_locally(campaign.tasks, folder.root(), options.cores > 0 ? options.cores : allowed_cores());
  folder.link_data_sets(campaign);
  if (!ended) throw Error("stopped; the same command resumes the campaign", ExitCode::stopped);
  const std::vector<Status> statuses = write_products(source, folder);
  if (const std::size_t missing = count_unfinished(statuses); missing > 0) {
    throw Error(
        fmt::format("{} of {} tasks failed or need one that did; the report names them", missing, statuses.size()),
        exit_code_of(statuses));
  }
}

void report(const Options& options) {
  const Source source(options);
  check_gnuplot();
  if (std::ranges::count(source.campaign.tasks.finished(options.out), true) == 0) {
    throw InputError(fmt::format("{} holds no finished task of {}", options.out.string(), options.file.string()));
  }
  const CampaignFolder folder(options.out);

  const std::vector<Status> statuses = write_products(source, folder);
  if (const std::size_t missing = count_unfinished(statuses); missing > 0) {
    fmt::print(stderr, "{} of {} tasks are not finished; the report names them\n", missing, statuses.size());
  }
}

void summarise(const std::filesystem::path& job, const std::filesystem::path& out) {
  std::vector<std::filesystem::path> shards;
  for (const Setting& shard : load_settings(job)["shards"].items()) shards.push_back(shard.path());
  write_statistics(shards, out);
}

}  // namespace phasecast::campaign
