#pragma once

#include <sys/types.h>

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace phasecast::campaign {

struct Command {
  std::vector<std::string> arguments;  ///< The first is the program's path. No shell sees them.
  std::filesystem::path log;           ///< Its output is appended here.
  std::vector<std::pair<std::string, std::string>> environment{};
  std::filesystem::path folder{};  ///< Its working directory, if not ours.
  bool shielded = false;           ///< Whether to keep the terminal's Ctrl-C from it.
};

/// Starts a child, which gets SIGUSR1 if this process dies. It begins only once no process that was
/// given the same log is left, so it never works beside the orphan of a killed driver.
pid_t start(const Command& command);

struct Ending {
  pid_t process = 0;
  int exit_code = 0;       ///< 128 + the signal, if one killed it.
  double cpu_seconds = 0;  ///< With its descendants'.
};

/// Collects any child that has ended, without waiting.
std::optional<Ending> collect_ended();

Ending wait_for(pid_t process);

/// Runs a program to its end, and returns its standard output. If it fails, throws an Error with what it said.
std::string output_of(const std::vector<std::string>& arguments);

/// Where PATH has this program.
std::optional<std::filesystem::path> find_program(const std::string& name);

/// Takes the variables whose names start so from the environment that children inherit, but for those `kept`.
void unset_variables(std::initializer_list<std::string_view> prefixes,
                     std::initializer_list<std::string_view> kept = {});

/// The line of a log, after the first `skipped` bytes, that best says why its program failed.
std::string failure_cause(const std::filesystem::path& log, std::size_t skipped, int exit_code);

/// From now on SIGINT, SIGTERM and SIGUSR1 do not end this process: `await_event` reports them.
void hold_signals();

/// Waits for a child to end, a held signal or the timeout. Returns whether a signal asks this process to stop.
bool await_event(std::chrono::milliseconds timeout);

}  // namespace phasecast::campaign
