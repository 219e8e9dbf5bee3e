#include "campaign/run/local.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <csignal>
#include <fstream>
#include <map>

#include "campaign/run/launch.hpp"
#include "campaign/run/queue.hpp"
#include "campaign/run/record.hpp"
#include "core/files.hpp"
#include "core/progress.hpp"

namespace phasecast::campaign {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr int stopped_code = static_cast<int>(ExitCode::stopped);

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

class LocalRun {
 public:
  LocalRun(const TaskGraph& tasks, fs::path root, const std::vector<bool>& finished, int cores)
      : tasks_(tasks),
        root_(std::move(root)),
        queue_(tasks, finished, cores),
        free_cores_(cores),
        finished_count_(std::ranges::count(finished, true)),
        progress_("campaign", unfinished_seconds(tasks, finished)) {}

  /// Returns whether every task that could run has run to its end.
  bool run() {
    for (start_tasks(); !running_.empty(); start_tasks()) {
      if (await_event(250ms)) hear_stop();
      while (const std::optional<Ending> ending = collect_ended()) conclude(*ending);
      if (!stop_time_) show_progress();
    }
    return !interrupted_ && !(stop_time_ && queue_.take(free_cores_));
  }

 private:
  struct Attempt {
    TaskIndex task;
    Clock::time_point start;
    std::size_t log_size;

    double seconds() const { return std::chrono::duration<double>(Clock::now() - start).count(); }
  };

  void start_tasks() {
    while (const std::optional<TaskIndex> index = stop_time_ ? std::nullopt : queue_.take(free_cores_)) {
      const Task& task = tasks_[*index];
      write_file(root_ / task.job_file(), task.job + "\n");
      const Command command = launch(task.arguments(root_), task.resources, root_ / task.log_file());
      const Attempt attempt{*index, Clock::now(), fs::exists(command.log) ? fs::file_size(command.log) : 0};
      running_.emplace(start(command), attempt);
      free_cores_ -= queue_.cores_of(*index);
    }
  }

  void hear_stop() {
    // One request can come as several signals, to this process and to its group.
    if (stop_time_ && Clock::now() - *stop_time_ < 1s) return;
    progress_.message(stop_time_ ? "stopping now" : "stopping at the next checkpoints; signal again to stop now");
    for (const auto& [process, attempt] : running_) kill(process, stop_time_ ? SIGKILL : SIGUSR1);
    stop_time_ = Clock::now();
  }

  void conclude(const Ending& ending) {
    const auto entry = running_.extract(ending.process);
    if (entry.empty()) return;  // A child of the shell that this process replaced.
    const Attempt& attempt = entry.mapped();
    const Task& task = tasks_[attempt.task];
    free_cores_ += queue_.cores_of(attempt.task);
    seconds_done_ += task.core_seconds;

    Record record = read_record(root_, task);
    record = {record.attempts + 1, record.wall_seconds + attempt.seconds(), record.cpu_seconds + ending.cpu_seconds,
              ending.exit_code, ""};
    const std::string name = fmt::format("{} {}", stage_names[static_cast<int>(task.stage)], task.label);
    if (fs::exists(root_ / task.product())) {
      queue_.finish(attempt.task);
      ++finished_count_;
      if (task.stage == Stage::train)
        progress_.message(fmt::format("{}: {}", name, format_duration(attempt.seconds())));
    } else if (stop_time_ || ending.exit_code == stopped_code) {
      interrupted_ = true;  // A worker that is still starting dies of the signal, having nothing to lose.
    } else {
      record.cause = failure_cause(root_ / task.log_file(), attempt.log_size, ending.exit_code);
      progress_.message(fmt::format("{} FAILED: {}\n  see {}", name, record.cause, (root_ / task.log_file()).string()));
    }
    write_record(root_, task, record);
  }

  /// From the progress that the worker last logged, or else from the plan.
  double expected_seconds(const Attempt& attempt) const {
    const Task& task = tasks_[attempt.task];
    const fs::path log = root_ / task.log_file();
    const double percent = logged_percent(log, attempt.log_size);
    if (percent == 0) return task.core_seconds / queue_.cores_of(attempt.task);
    const std::chrono::duration<double> age = fs::file_time_type::clock::now() - fs::last_write_time(log);
    return std::max(attempt.seconds() - age.count(), 1.0) * 100 / percent;
  }

  void show_progress() {
    if (!progress_.due()) return;
    double done = seconds_done_;
    for (const auto& [process, attempt] : running_) {
      done += std::min(attempt.seconds() / expected_seconds(attempt), 0.95) * tasks_[attempt.task].core_seconds;
    }
    progress_.update(
        done, fmt::format("{} of {} tasks finished, {} running", finished_count_, tasks_.size(), running_.size()));
  }

  const TaskGraph& tasks_;
  fs::path root_;
  TaskQueue queue_;
  int free_cores_;
  std::ptrdiff_t finished_count_;
  Progress progress_;
  double seconds_done_ = 0;
  std::map<pid_t, Attempt> running_;
  std::optional<Clock::time_point> stop_time_;
  bool interrupted_ = false;
};

}  // namespace

bool run_locally(const TaskGraph& tasks, const fs::path& root, int cores) {
  return LocalRun(tasks, root, tasks.finished(root), cores).run();
}

}  // namespace phasecast::campaign
