#include "campaign/workers.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "core/error.hpp"

namespace phasecast {

std::filesystem::path worker_path(Worker worker) {
  const bool solver = worker == Worker::solver;
  std::filesystem::path path = std::filesystem::read_symlink("/proc/self/exe");
  path.replace_filename(solver ? "phasecast-solver" : "phasecast-learn");
  if (!std::filesystem::exists(path)) {
    throw InputError(fmt::format("{} is missing; it is built only where CMake finds {}", path.string(),
                                 solver ? "Kokkos" : "LibTorch"));
  }
  return path;
}

void become(Worker worker, std::vector<std::string> arguments) {
  std::string program = worker_path(worker);
  std::vector<char*> pointers{program.data()};
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  execv(program.c_str(), pointers.data());
  throw Error(fmt::format("cannot start {}: {}", program, std::strerror(errno)));
}

}  // namespace phasecast
