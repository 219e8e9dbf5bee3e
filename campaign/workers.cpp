#include "campaign/workers.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "core/files.hpp"

namespace phasecast {

std::filesystem::path driver_path() {
  return std::filesystem::read_symlink("/proc/self/exe").replace_filename("phasecast");
}

std::filesystem::path worker_path(Worker worker) {
  constexpr std::array names{"phasecast-solver", "phasecast-learn", "phasecast-forecast", "phasecast-campaign",
                             "phasecast-gpu"};
  constexpr std::array packages{"Kokkos", "LibTorch", "Kokkos", "HDF5", "a CUDA Kokkos"};
  std::filesystem::path path = driver_path().replace_filename(names[static_cast<int>(worker)]);
  require_program(path, packages[static_cast<int>(worker)]);
  return path;
}

void require_program(const std::filesystem::path& program, std::string_view package) {
  if (std::filesystem::exists(program)) return;
  throw InputError(fmt::format("{} is missing; build PhaseCast where CMake finds {}", program.string(), package));
}

void execute(std::vector<std::string> arguments) {
  std::vector<char*> pointers(arguments.size() + 1);
  for (std::size_t i = 0; i < arguments.size(); ++i) pointers[i] = arguments[i].data();
  execv(pointers.front(), pointers.data());
  throw Error(system_failure("start", arguments.front()));
}

}  // namespace phasecast
