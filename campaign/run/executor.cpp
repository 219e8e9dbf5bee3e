#include "campaign/run/executor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <csignal>
#include <fstream>
#include <map>
#include <utility>

#include "campaign/run/launch.hpp"
#include "campaign/run/queue.hpp"
#include "campaign/run/record.hpp"
#include "campaign/run/recovery.hpp"
#include "campaign/run/room.hpp"
#include "core/progress.hpp"
#include "core/stopwatch.hpp"
#include "core/task_lock.hpp"

namespace phasecast::campaign {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr int most_setbacks = 3;  // Failures in a row with no new checkpoint between them.

/// The last of a log's lines "LABEL: 42%, ...", after the first `skipped` bytes; 0 if there is none.
double logged_percent(const fs::path& log, std::size_t skipped) {
  std::ifstream stream(log);
  stream.seekg(static_cast<std::streamoff>(skipped));
  int percent = 0;
  for (std::string line; std::getline(stream, line);) {
    const std::size_t sign = line.find("%,");
    if (sign != std::string::npos) std::from_chars(&line[line.rfind(' ', sign) + 1], &line[sign], percent);
  }
  return percent;
}

double unfinished_seconds(const TaskGraph& tasks, const std::vector<bool>& finished) {
  double seconds = 0;
  for (TaskIndex task = 0; task < tasks.size(); ++task) seconds += finished[task] ? 0 : tasks[task].core_seconds;
  return seconds;
}

class Executor {
 public:
  Executor(const TaskGraph& tasks, fs::path root, const std::vector<bool>& skipped, const Allocation& allocation)
      : tasks_(tasks),
        root_(std::move(root)),
        allocation_(allocation),
        queue_(tasks, skipped, allocation.cores),
        free_cores_(allocation.cores),
        count_(std::ranges::count(skipped, false)),
        progress_("campaign", unfinished_seconds(tasks, skipped)) {}

  Outcome run() {
    if (await_event(0ms)) hear_stop();
    for (start_tasks(); !running_.empty() || (!deferred_.empty() && !stopping_); start_tasks()) {
      if (await_event(250ms)) hear_stop();
      while (const std::optional<Ending> ending = collect_ended()) conclude(*ending);
      if (!stopping_) show_progress();
      if (stopping_ && stopping_->seconds() > allocation_.grace_seconds) signal_workers(SIGKILL);
    }
    outcome_.stopped |= !deferred_.empty() || (stopping_ && queue_.take(free_cores_));
    return outcome_;
  }

 private:
  struct Attempt {
    TaskIndex task;
    std::size_t log_size;
    std::string saved_work;
    std::size_t sharers;  ///< The tasks of its worker, which split its cost. The first has its log.
    Stopwatch clock{};

    double seconds() const { return clock.seconds(); }
  };

  /// A task that is alone always starts.
  bool has_memory_for(TaskIndex task) const {
    double bytes = likely_memory(tasks_[task]);
    for (const auto& [process, attempts] : running_) bytes += likely_memory(tasks_[attempts.front().task]);
    return running_.empty() || bytes <= allocation_.memory;
  }

  void start_tasks() {
    if (stopping_) return;
    for (const TaskIndex index : std::exchange(deferred_, {})) queue_.make_ready(index);
    while (const std::optional<TaskIndex> first = queue_.take(free_cores_)) {
      if (!has_memory_for(*first)) return queue_.make_ready(*first);
      std::vector<TaskIndex> sharers;
      for (auto index = first; index; index = queue_.take_companion(*first)) {
        const fs::path product = root_ / tasks_[*index].product();
        if (TaskLock::holder(product)) {  // Ranks can outlive a killed launcher.
          deferred_.push_back(*index);
        } else if (fs::exists(product)) {
          finish(*index);
        } else {
          sharers.push_back(*index);
        }
        if (sharers.size() == most_tasks_a_worker) break;
      }
      if (!sharers.empty()) start_worker(sharers);
    }
  }

  void start_worker(const std::vector<TaskIndex>& sharers) {
    const Task& task = tasks_[sharers.front()];
    std::vector<std::string> arguments;
    std::vector<Attempt> attempts;
    for (const TaskIndex index : sharers) {
      write_job(root_, tasks_[index]);
      const std::vector<std::string> own = tasks_[index].arguments(root_);
      arguments.insert(arguments.end(), own.begin() + (arguments.empty() ? 0 : 1), own.end());
      const fs::path log = root_ / tasks_[index].log_file();
      attempts.push_back(
          {index, fs::exists(log) ? fs::file_size(log) : 0, saved_work(root_, tasks_[index]), sharers.size()});
    }
    if (task.resources.gpu) arguments.emplace_back("--device=gpu");
    if (allocation_.checkpoint_seconds && (task.stage == Stage::simulate || task.stage == Stage::train)) {
      arguments.push_back(fmt::format("--checkpoint-every={}", *allocation_.checkpoint_seconds));
    }
    const Command command = launch(arguments, task.resources, root_ / task.log_file(), allocation_.launcher);
    running_.emplace(start(command), std::move(attempts));
    free_cores_ -= queue_.cores_of(sharers.front());
  }

  void signal_workers(int signal) const {
    for (const auto& [process, attempts] : running_) kill(process, signal);
  }

  void hear_stop() {
    // One request can come as several signals, to this process and to its group.
    if (stopping_ && stopping_->seconds() < 1) return;
    progress_.message(stopping_ ? "stopping now" : "stopping at the next checkpoints; signal again to stop now");
    signal_workers(stopping_ ? SIGKILL : SIGUSR1);
    stopping_.emplace();
  }

  void finish(TaskIndex index) {
    queue_.finish(index);
    seconds_done_ += tasks_[index].core_seconds;
    ++finished_count_;
  }

  void conclude(const Ending& ending) {
    const auto entry = running_.extract(ending.process);
    if (entry.empty()) return;  // A child of the shell that this process replaced.
    free_cores_ += queue_.cores_of(entry.mapped().front().task);
    for (const Attempt& attempt : entry.mapped()) conclude(ending, attempt);
  }

  void conclude(const Ending& ending, const Attempt& attempt) {
    const Task& task = tasks_[attempt.task];
    const double share = 1 / static_cast<double>(attempt.sharers);
    // Ranks on other nodes are not our descendants. They are charged for the cores that they held.
    const double cpu_seconds =
        allocation_.launcher.empty() ? ending.cpu_seconds : attempt.seconds() * task.resources.cores();
    Record record = read_record(root_, task);
    record = {record.attempts + 1,
              record.wall_seconds + share * attempt.seconds(),
              record.cpu_seconds + share * cpu_seconds,
              ending.exit_code,
              "",
              allocation_.job};
    if (fs::exists(root_ / task.product())) {
      if (attempt.sharers > 1) record.exit_code = 0;
      finish(attempt.task);
      if (task.stage == Stage::train)
        progress_.message(fmt::format("{}: {}", task.description(), format_duration(attempt.seconds())));
    } else if (stopping_ || ending.exit_code == static_cast<int>(ExitCode::stopped)) {
      outcome_.stopped = true;  // A worker that is still starting dies of the signal, having nothing to lose.
    } else if (attempt.sharers > 1) {
      queue_.make_ready_alone(attempt.task);  // Then the cause, the exit code and the log are its own.
    } else {
      record.cause = failure_cause(root_ / task.log_file(), attempt.log_size, ending.exit_code);
      handle_failure(attempt, record);
    }
    write_record(root_, task, record);
  }

  void handle_failure(const Attempt& attempt, Record& record) {
    const Task& task = tasks_[attempt.task];
    int& setbacks = setbacks_[attempt.task];
    setbacks = saved_work(root_, task) == attempt.saved_work ? setbacks + 1 : 1;
    const auto code = static_cast<ExitCode>(record.exit_code);
    const bool would_recur = (code == ExitCode::bad_input || code == ExitCode::diverged) &&
                             !TaskLock::holder(root_ / task.product()) &&
                             !set_aside_damaged_checkpoint(root_, task, record.cause);
    if (!would_recur && setbacks < most_setbacks) {
      progress_.message(fmt::format("{}: {}; trying again", task.description(), std::exchange(record.cause, "")));
      queue_.make_ready(attempt.task);
      return;
    }
    outcome_.lost_inputs |= set_aside_damaged_input(root_, tasks_, task, record.cause);
    seconds_done_ += task.core_seconds;
    progress_.message(
        fmt::format("{} FAILED: {}\n  see {}", task.description(), record.cause, (root_ / task.log_file()).string()));
  }

  /// From the progress that the worker last logged, or else from the plan.
  double expected_seconds(const Attempt& attempt) const {
    const Task& task = tasks_[attempt.task];
    const fs::path log = root_ / task.log_file();
    const double percent = logged_percent(log, attempt.log_size);
    if (percent == 0) return task.core_seconds * static_cast<double>(attempt.sharers) / queue_.cores_of(attempt.task);
    const std::chrono::duration<double> age = fs::file_time_type::clock::now() - fs::last_write_time(log);
    return std::max(attempt.seconds() - age.count(), 1.0) * 100 / percent;
  }

  void show_progress() {
    if (!progress_.due()) return;
    double done = seconds_done_;
    std::size_t running = 0;
    for (const auto& [process, attempts] : running_) {
      const double share = std::min(attempts.front().seconds() / expected_seconds(attempts.front()), 0.95);
      for (const Attempt& attempt : attempts) done += share * tasks_[attempt.task].core_seconds;
      running += attempts.size();
    }
    progress_.update(done, fmt::format("{} of {} tasks finished, {} running", finished_count_, count_, running));
  }

  const TaskGraph& tasks_;
  fs::path root_;
  const Allocation& allocation_;
  TaskQueue queue_;
  int free_cores_;
  std::ptrdiff_t count_;
  std::ptrdiff_t finished_count_ = 0;
  Progress progress_;
  double seconds_done_ = 0;
  std::map<pid_t, std::vector<Attempt>> running_;
  std::vector<TaskIndex> deferred_;
  std::map<TaskIndex, int> setbacks_;
  std::optional<Stopwatch> stopping_;
  Outcome outcome_;
};

}  // namespace

Outcome execute_tasks(const TaskGraph& tasks, const fs::path& root, const std::vector<bool>& skipped,
                      const Allocation& allocation) {
  return Executor(tasks, root, skipped, allocation).run();
}

}  // namespace phasecast::campaign
