// The driver must run where no library of the build is left, so as to say so. This file therefore does without fmt.

#include "campaign/workers.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <set>

#include "core/error.hpp"
#include "core/installation.hpp"

namespace phasecast {
namespace {

namespace fs = std::filesystem;

/// Asks the dynamic loader, as ldd does.
std::set<std::string> missing_libraries(const fs::path& program) {
  setenv("PHASECAST_WORKER", program.c_str(), 1);
  // NOLINTNEXTLINE(bugprone-command-processor): the command is fixed, and the path reaches it as a variable.
  FILE* const loader = popen(R"(LD_TRACE_LOADED_OBJECTS=1 exec "$PHASECAST_WORKER" 2>/dev/null)", "re");
  std::set<std::string> names;
  if (loader == nullptr) return names;
  for (std::array<char, 4096> text{}; std::fgets(text.data(), text.size(), loader) != nullptr;) {
    const std::string line = text.data();
    if (line.ends_with(" => not found\n")) names.insert(line.substr(1, line.find(' ') - 1));
  }
  pclose(loader);
  return names;
}

void require_libraries(const fs::path& program) {
  // Asking takes milliseconds, and where the build's MPI still is, its other libraries will be too.
  if (access(PHASECAST_MPIRUN, F_OK) == 0) return;
  std::string names;
  for (const std::string& name : missing_libraries(program)) names += " " + name;
  if (names.empty()) return;
  throw Error(program.filename().string() + " needs libraries that are not where they were when it was built:" + names +
              "\nLoad the modules or install the packages that it was built with. If bootstrap built it, run\n"
              "  micromamba create --prefix " +
              dependencies_folder().string() + " --file " + (shipped_folder() / "environment.yml").string());
}

}  // namespace

fs::path driver_path() { return sibling_program("phasecast"); }

fs::path dependencies_folder() { return installation_folder() / "dependencies"; }

fs::path worker_path(Worker worker) {
  constexpr std::array names{"phasecast-solver", "phasecast-learn", "phasecast-forecast", "phasecast-campaign",
                             "phasecast-gpu"};
  constexpr std::array packages{"Kokkos", "LibTorch", "Kokkos", "HDF5", "a CUDA Kokkos"};
  fs::path path = sibling_program(names[static_cast<int>(worker)]);
  if (!fs::exists(path)) {
    throw InputError(path.string() + " is missing; build PhaseCast where CMake finds " +
                     packages[static_cast<int>(worker)]);
  }
  // A machine that submits jobs need not have a GPU's driver.
  if (worker != Worker::gpu) require_libraries(path);
  return path;
}

void execute(std::vector<std::string> arguments) {
  std::vector<char*> pointers(arguments.size() + 1);
  for (std::size_t i = 0; i < arguments.size(); ++i) pointers[i] = arguments[i].data();
  execv(pointers.front(), pointers.data());
  const char* cause = std::strerror(errno);
  throw Error("cannot start " + arguments.front() + ": " + cause);
}

}  // namespace phasecast
