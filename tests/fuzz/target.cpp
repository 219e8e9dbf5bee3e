#include "tests/fuzz/target.hpp"

#include <fmt/core.h>
#include <sys/time.h>

#include <csignal>
#include <cstdlib>
#include <fstream>

#include "core/files.hpp"

namespace phasecast::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr int most_cpu_seconds = 10;

// libFuzzer's own limit is on wall time, which a busy machine uses up too.
void abort_after(int cpu_seconds) {
  std::signal(SIGPROF, [](int) { std::abort(); });
  const itimerval timer{.it_interval = {}, .it_value = {.tv_sec = cpu_seconds, .tv_usec = 0}};
  setitimer(ITIMER_PROF, &timer, nullptr);
}

}  // namespace

const fs::path& scratch() {
  static const fs::path folder = [] {
    std::string name = fs::temp_directory_path() / "phasecast-fuzz-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) throw Error(system_failure("create", name));
    return fs::canonical(name);
  }();
  return folder;
}

void put(const fs::path& file, std::string_view bytes) {
  fs::create_directories(file.parent_path());
  fs::remove(file);  // Some file systems flush a file that is truncated and written again.
  if (!(std::ofstream(file, std::ios::binary) << bytes << std::flush)) throw Error(system_failure("write", file));
}

void try_input(std::string_view input) {
  abort_after(most_cpu_seconds);
  try {
    read(input);
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the right answer to most inputs.
  } catch (const std::exception& error) {
    fmt::print(stderr, "not an InputError: {}\n", error.what());
    std::abort();
  }
  abort_after(0);
}

}  // namespace phasecast::fuzz
