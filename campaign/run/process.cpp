#include "campaign/run/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <fstream>
#include <sstream>

#include "campaign/workers.hpp"
#include "core/files.hpp"

namespace phasecast::campaign {
namespace {

constexpr int killed_by_signal = 128;

sigset_t held_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGCHLD, SIGINT, SIGTERM, SIGUSR1}) sigaddset(&signals, signal);
  return signals;
}

// The driver has one thread, so its child may allocate before it executes.
[[noreturn]] void run_child(const Command& command, int output, int log, pid_t parent) {
  try {
    const sigset_t signals = held_signals();
    sigprocmask(SIG_UNBLOCK, &signals, nullptr);
    prctl(PR_SET_PDEATHSIG, SIGUSR1);
    if (getppid() != parent) _exit(static_cast<int>(ExitCode::stopped));
    if (command.shielded) setpgid(0, 0);
    dup2(Descriptor("/dev/null", O_RDONLY).number(), STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    flock(log, LOCK_EX);
    for (const auto& [name, value] : command.environment) setenv(name.c_str(), value.c_str(), 1);
    if (!command.folder.empty()) std::filesystem::current_path(command.folder);
    execute(command.arguments);
  } catch (const std::exception& error) {
    _exit(report(error));
  }
}

double seconds(const timeval& time) {
  return static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
}

Ending wait_with(pid_t process, int options) {
  int status = 0;
  rusage usage{};
  const pid_t ended = wait4(process, &status, options, &usage);
  return {ended, WIFSIGNALED(status) ? killed_by_signal + WTERMSIG(status) : WEXITSTATUS(status),
          seconds(usage.ru_utime) + seconds(usage.ru_stime)};
}

pid_t start_with(const Command& command, int output, int log) {
  std::signal(SIGCHLD, SIG_DFL);  // If our parent ignored it, exit codes would be discarded.
  const pid_t parent = getpid(), child = fork();
  if (child < 0) throw Error(system_failure("start", command.arguments.front()));
  if (child == 0) run_child(command, output, log, parent);
  return child;
}

/// A nameless file in memory, which needs no room on any disk.
class Transcript {
 public:
  Transcript() : number_(memfd_create("transcript", MFD_CLOEXEC)) {
    if (number_ < 0) throw Error(system_failure("create", "a file in memory"));
  }
  ~Transcript() { close(number_); }
  Transcript(const Transcript&) = delete;
  Transcript& operator=(const Transcript&) = delete;

  int number() const { return number_; }
  std::string text() const { return read_file(fmt::format("/proc/self/fd/{}", number_)); }

 private:
  int number_;
};

}  // namespace

pid_t start(const Command& command) {
  const Descriptor log(command.log, O_WRONLY | O_CREAT | O_APPEND);
  return start_with(command, log.number(), log.number());
}

std::string output_of(const std::vector<std::string>& arguments) {
  const Transcript output, errors;
  const int code = wait_for(start_with({arguments, {}}, output.number(), errors.number())).exit_code;
  if (code == 0) return output.text();
  std::string said = errors.text();
  said.erase(said.find_last_not_of('\n') + 1);
  throw Error(fmt::format("{} failed with exit code {}: {}", arguments.front(), code, said));
}

std::optional<std::filesystem::path> find_program(const std::string& name) {
  const char* path = std::getenv("PATH");
  std::istringstream folders(path != nullptr ? path : "");
  for (std::string folder; std::getline(folders, folder, ':');) {
    std::filesystem::path program = std::filesystem::path(folder) / name;
    if (access(program.c_str(), X_OK) == 0 && !std::filesystem::is_directory(program)) return program;
  }
  return std::nullopt;
}

void unset_variables(std::initializer_list<std::string_view> prefixes, std::initializer_list<std::string_view> kept) {
  std::vector<std::string> names;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    const auto starts = [&](std::string_view prefix) { return variable.starts_with(prefix); };
    if (std::ranges::none_of(prefixes, starts) || std::ranges::any_of(kept, starts)) continue;
    names.emplace_back(variable.substr(0, variable.find('=')));
  }
  for (const std::string& name : names) unsetenv(name.c_str());
}

std::optional<Ending> collect_ended() {
  const Ending ending = wait_with(-1, WNOHANG);
  return ending.process > 0 ? std::optional(ending) : std::nullopt;
}

Ending wait_for(pid_t process) { return wait_with(process, 0); }

std::string failure_cause(const std::filesystem::path& log, std::size_t skipped, int exit_code) {
  constexpr std::string_view marker = "phasecast: error: ";
  std::ifstream stream(log);
  stream.seekg(static_cast<std::streamoff>(skipped));
  std::string last;
  for (std::string line; std::getline(stream, line);) {
    if (const std::size_t place = line.find(marker); place != std::string::npos)
      return line.substr(place + marker.size());
    const bool aftermath = !last.empty() && (line.starts_with("srun: ") || line.starts_with("slurmstepd"));
    if (line.find_first_not_of(" -") != std::string::npos && !aftermath) last = line;
  }
  if (exit_code > killed_by_signal && exit_code <= killed_by_signal + SIGRTMAX)
    return fmt::format("ended by a signal: {}", strsignal(exit_code - killed_by_signal));
  return fmt::format("exit code {}{}{}", exit_code, last.empty() ? "" : ": ", last);
}

void hold_signals() {
  const sigset_t signals = held_signals();
  sigprocmask(SIG_BLOCK, &signals, nullptr);
}

bool await_event(std::chrono::milliseconds timeout) {
  const sigset_t signals = held_signals();
  const timespec limit{timeout.count() / 1000, timeout.count() % 1000 * 1'000'000};
  const int signal = sigtimedwait(&signals, nullptr, &limit);
  return signal > 0 && signal != SIGCHLD;
}

}  // namespace phasecast::campaign
