#include "core/error.hpp"

#include <cstdio>

namespace phasecast {

ExitCode exit_code(const std::exception& error) {
  const auto* ours = dynamic_cast<const Error*>(&error);
  return ours != nullptr ? ours->code() : ExitCode::failure;
}

int report(const std::exception& error) {
  const ExitCode code = exit_code(error);
  std::fprintf(stderr, "phasecast: %s%s\n", code == ExitCode::stopped ? "" : "error: ", error.what());
  return static_cast<int>(code);
}

}  // namespace phasecast
