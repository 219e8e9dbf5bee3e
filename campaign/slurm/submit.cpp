#include "campaign/slurm/submit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "campaign/slurm/scripts.hpp"
#include "campaign/slurm/withdrawal.hpp"
#include "core/stopwatch.hpp"

namespace phasecast::campaign::slurm {
namespace {

namespace fs = std::filesystem;

constexpr double patience_seconds = 60;

/// Asks SLURM ever less often, until no job of the campaign is `awaited` or patience runs out.
Ledger await(const fs::path& root, const std::function<bool(const Job&)>& awaited) {
  for (const Stopwatch waited;;) {
    Ledger ledger(root, true);
    const auto is_awaited = [&](const Element& element) { return awaited(element.job); };
    if (std::ranges::none_of(ledger.live(), is_awaited) || waited.seconds() > patience_seconds) return ledger;
    std::this_thread::sleep_for(std::chrono::duration<double>(0.2 + waited.seconds() / 4));
  }
}

std::set<std::string> arrays_of(const Ledger& ledger) {
  std::set<std::string> arrays;
  for (const Element& element : ledger.live()) arrays.insert(element.job.array);
  return arrays;
}

/// A queued task stays with its job only if all its inputs do: that job would not wait for one submitted now.
std::vector<Need> find_needs(const TaskGraph& tasks, const Ledger::Survey& survey) {
  std::vector<Need> needs(tasks.size());
  for (TaskIndex task = 0; task < tasks.size(); ++task) {
    const State state = survey.statuses[task].state;
    if (state == State::finished) continue;
    const auto entry = survey.element_of.find(task);
    const Element* element = entry != survey.element_of.end() ? &survey.elements[entry->second] : nullptr;
    const bool stays = element != nullptr && element->live() && !element->job.stuck() &&
                       !fs::exists(element->submission.cancelled()) &&
                       (state == State::running || state == State::queued) &&
                       std::ranges::none_of(tasks[task].inputs, [&](TaskIndex input) { return needs[input].submit; });
    needs[task] = stays ? Need{.array = element->job.array} : Need{.submit = true};
  }
  return needs;
}

bool report_is_queued(const Ledger& ledger, const CampaignFolder& folder) {
  const std::optional<Element> report = ledger.report();
  return report && report->live() && !report->job.stuck() && fs::exists(report->submission.source()) &&
         !fs::exists(report->submission.cancelled()) &&
         read_file(report->submission.source()) == read_file(CampaignFolder::source_file(folder.root()));
}

void write_script(const fs::path& file, const std::string& text) {
  write_file(file, text);
  fs::permissions(file, fs::perms::owner_exec, fs::perm_options::add);
}

void write_submission(const Submission& submission, const Source& source, const TaskGraph& tasks,
                      const std::vector<Batch>& batches, const Site& site) {
  make_folder(submission.log("", "").parent_path());
  save_source(source, submission.source());
  for (const Batch& batch : batches) {
    Shares shares;
    for (const std::vector<TaskIndex>& share : batch.shares) {
      std::ranges::transform(share, std::back_inserter(shares.emplace_back()),
                             [&](TaskIndex task) { return tasks[task].id; });
    }
    submission.write_shares(batch.name, shares);
    write_script(submission.script(batch.name), job_script(submission, batch, site));
  }
}

std::vector<std::string> submit_batches(const Submission& submission, const std::vector<Batch>& batches) {
  write_file(submission.submitted(), "");
  std::vector<std::string> arrays;
  for (const Batch& batch : batches) {
    std::set<std::string> after = batch.after_arrays;
    for (const std::size_t earlier : batch.after) after.insert(arrays[earlier]);
    try {
      arrays.push_back(submit_script(submission.script(batch.name), submission.job_name(batch.name), after));
    } catch (const Error& error) {
      throw Error(fmt::format("{}: {}\n{} of {} job arrays are in the queue; submitting again adds the rest",
                              submission.script(batch.name).string(), error.what(), arrays.size(), batches.size()));
    }
  }
  return arrays;
}

void print_batches(const std::vector<Batch>& batches, const std::vector<std::string>& arrays) {
  constexpr std::string_view columns = "{:<14}{:>8}{:>7}{:>7}{:>7}{:>6}{:>11}\n";
  fmt::print(columns, "array", "tasks", "jobs", "nodes", "cores", "GPUs", arrays.empty() ? "" : "job ID");
  for (std::size_t i = 0; i < batches.size(); ++i) {
    const Batch& batch = batches[i];
    fmt::print(columns, batch.name, batch.tasks(), batch.shares.size(), batch.nodes(), batch.cores(),
               batch.settings->gpus_per_node > 0 ? batch.resources.ranks : 0, arrays.empty() ? "" : arrays[i]);
  }
}

}  // namespace

bool submit(const Source& source, const TaskGraph& tasks, const CampaignFolder& folder, const Site& site,
            bool dry_run) {
  // The queue is read before the products, so that a task which ends meanwhile is seen in one or the other.
  // A job that is winding up may be about to leave or to wait again.
  const Ledger ledger =
      dry_run ? Ledger(folder.root()) : await(folder.root(), [](const Job& job) { return job.state == "COMPLETING"; });
  const std::vector<Need> needs = find_needs(tasks, ledger.survey(tasks));
  const auto missing = std::ranges::count(needs, true, &Need::submit);
  const auto queued = std::ranges::count_if(needs, [](const Need& need) { return !need.array.empty(); });
  const fs::path source_file = CampaignFolder::source_file(folder.root());
  if (!dry_run || !fs::exists(source_file)) save_source(source, source_file);
  fmt::print("{} tasks: {} finished, {} in the queue, {} to submit\n", tasks.size(),
             std::ssize(tasks) - missing - queued, queued, missing);
  if (missing == 0 && report_is_queued(ledger, folder)) return true;
  const Withdrawal withdrawal(tasks, needs, ledger);
  if (missing + queued == 0) {
    if (!dry_run) withdrawal.carry_out();
    return false;
  }

  const std::size_t taken = std::min<std::size_t>(ledger.own_jobs(), site.max_jobs);
  const std::vector<Batch> batches = arrange_batches(tasks, needs, site, site.max_jobs - taken);
  const Submission submission = ledger.next();
  write_submission(submission, source, tasks, batches, site);
  write_script(submission.folder() / "submit.sh",
               submission_script(submission, batches, withdrawal.as_script(submission)));
  if (dry_run) {
    print_batches(batches, {});
    fmt::print("nothing was submitted; to do so by hand, run {}\n", (submission.folder() / "submit.sh").string());
    return true;
  }
  withdrawal.carry_out();
  print_batches(batches, submit_batches(submission, batches));
  for (const std::string& sentence : Ledger(folder.root()).obstacles()) {
    fmt::print(stderr, "phasecast: warning: {}\n", sentence);
  }
  return true;
}

void cancel(const fs::path& root) {
  const Ledger ledger(root);
  std::set<int> marked;
  for (const Element& element : ledger.live()) {
    if (!marked.insert(element.submission.number).second || !fs::exists(element.submission.folder())) continue;
    try {
      write_file(element.submission.cancelled(), "");
    } catch (const Error& error) {  // A full disk must not keep jobs running.
      fmt::print(stderr, "{}\n", error.what());
    }
  }
  if (!ledger.live().empty()) {
    const std::set<std::string> arrays = arrays_of(ledger);
    signal_arrays(arrays, {"--state=PENDING"});
    signal_arrays(arrays, {"--state=RUNNING", "--batch", "--signal=USR1"});
    signal_arrays(arrays_of(await(root, [](const Job& job) { return job.state == "RUNNING"; })));
    const std::size_t left = await(root, [](const Job&) { return true; }).live().size();
    if (left > 0) throw Error(fmt::format("{} jobs are still in the queue after scancel; see squeue", left));
  }
  fmt::print("cancelled {} jobs; submitting again resumes the campaign\n", ledger.live().size());
}

void require_no_jobs(const fs::path& root) {
  if (const std::size_t jobs = Ledger(root).live().size(); jobs > 0) {
    throw InputError(
        fmt::format("{} has {} jobs in SLURM's queue; wait for them, or use `phasecast cancel`", root.string(), jobs));
  }
}

}  // namespace phasecast::campaign::slurm
