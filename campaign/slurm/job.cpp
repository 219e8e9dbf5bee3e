#include "campaign/slurm/job.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "campaign/run/process.hpp"
#include "campaign/run/recovery.hpp"
#include "campaign/slurm/batches.hpp"
#include "core/digest.hpp"
#include "core/files.hpp"
#include "core/room.hpp"

namespace phasecast::campaign::slurm {
namespace {

namespace fs = std::filesystem;

constexpr int most_idle_starts = 5;

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr) throw InputError(fmt::format("{} is not set; give a job's script to sbatch", name));
  return value;
}

Element own_element(const fs::path& share_file) {
  const fs::path folder = fs::canonical(share_file).parent_path();
  const Job job{"", variable("SLURM_ARRAY_JOB_ID"), std::stoul(variable("SLURM_ARRAY_TASK_ID")), "RUNNING"};
  return {{folder.parent_path().parent_path(), std::stoi(folder.filename())}, share_file.stem(), job.element, job};
}

}  // namespace

RunningJob::RunningJob(const fs::path& share_file)
    : element_(own_element(share_file)), starts_file_(element_.log().replace_extension(".starts")) {
  if (std::getenv("SLURM_RESTART_COUNT") != nullptr) std::ifstream(starts_file_) >> starts_ >> progress_;
  fmt::print(stderr, "job {} starts on {}\n", element_.job.id(), variable("SLURM_JOB_NODELIST"));
  if (++starts_ > most_idle_starts) {
    throw Error(fmt::format("{} starts in a row saved no work; give the job more time or memory", most_idle_starts));
  }
  write_starts();
}

bool RunningJob::reports() const { return element_.batch == report_batch; }

void RunningJob::close() { fmt::print(stderr, "{}\n", closing_line); }

void RunningJob::write_starts() const { write_file(starts_file_, fmt::format("{} {}\n", starts_, progress_)); }

std::vector<TaskIndex> RunningJob::read_share(const TaskGraph& tasks) const {
  const Shares shares = submission().read_shares(element_.batch);
  if (element_.index >= shares.size()) {
    throw InputError(fmt::format("{} has no line for array element {}",
                                 submission().share_file(element_.batch).string(), element_.index));
  }
  std::vector<TaskIndex> share;
  for (const std::string& id : shares[element_.index]) {
    const std::optional<TaskIndex> task = tasks.find(id);
    if (!task)
      throw InputError("a file that the campaign starts from has changed since it was submitted; submit it again");
    share.push_back(*task);
  }
  return share;
}

void RunningJob::run(const TaskGraph& tasks, Allocation allocation) {
  const fs::path& root = submission().root;
  const auto finished = [&](TaskIndex task) { return fs::exists(root / tasks[task].product()); };
  const auto status_of = [&](TaskIndex task) {
    const Record record = read_record(root, tasks[task]);
    return Status{record.job == element_.mark() && !record.cause.empty() ? State::failed : State::waiting, record};
  };
  const std::vector<TaskIndex> share = read_share(tasks);
  std::vector<bool> skipped(tasks.size(), true);
  std::string progress;
  for (const TaskIndex task : share) {
    if (finished(task) || status_of(task).state == State::failed) continue;
    skipped[task] = !std::ranges::all_of(tasks[task].inputs, finished);
    if (skipped[task]) fmt::print(stderr, "{}: skipped, since an input is missing\n", tasks[task].description());
    progress += tasks[task].id + saved_work(root, tasks[task]);
  }
  if (digest(progress) != progress_) {
    progress_ = digest(progress);
    starts_ = 1;
    write_starts();
  }

  allocation.job = element_.mark();
  allocation.memory = memory_limit().bytes;
  if (!allocation.launcher.empty() && !fs::path(allocation.launcher.front()).has_parent_path()) {
    const std::optional<fs::path> program = find_program(allocation.launcher.front());
    if (!program)
      throw InputError(fmt::format("the launcher {} is not on the job's PATH", allocation.launcher.front()));
    allocation.launcher.front() = *program;
  }
  if (execute_tasks(tasks, root, skipped, allocation).stopped) {
    if (cancelled()) throw Error("cancelled, with checkpoints");
    throw Error("stopped, with checkpoints", ExitCode::stopped);
  }
  close();
  std::vector<Status> statuses;
  std::ranges::transform(share, std::back_inserter(statuses), status_of);
  if (const auto failures = std::ranges::count(statuses, State::failed, &Status::state); failures > 0) {
    throw Error(fmt::format("{} of {} tasks failed", failures, share.size()), exit_code_of(statuses));
  }
}

}  // namespace phasecast::campaign::slurm
