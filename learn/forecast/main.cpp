// A leap model's forecast can take less time than loading LibTorch, so it has a worker of its own.

#include <unistd.h>

#include "core/installation.hpp"
#include "core/machine.hpp"
#include "core/mpi/run_ranks.hpp"
#include "learn/command_line.hpp"
#include "learn/forecast/leaps.hpp"
#include "learn/models/model_file.hpp"
#include "learn/models/shipped.hpp"

namespace phasecast::learn {
namespace {

bool is_recurrent(const std::string& model) {
  try {
    return !is_shipped(model) && read_model_file(model).network.kind == Kind::recurrent;
  } catch (const InputError&) {
    return false;  // The forecast meets the same error, and one rank reports it.
  }
}

int run(int argc, char** argv) {
  CLI::App app("Runs forecasters", "phasecast");
  ForecastOptions options;
  add_forecast(app, options);
  if (const std::optional<int> code = parse(app, argc, argv)) return *code;
  if (is_recurrent(options.models.front())) {
    execv(sibling_program("phasecast-learn").c_str(), argv);
    return report(InputError(options.models.front() +
                             ": a recurrent model needs LibTorch, and this PhaseCast was built without it"));
  }
  keep_freed_memory();
  return run_ranks([&](const Communicator& world) { world.on_root([&] { forecast_leaps(options); }); });
}

}  // namespace
}  // namespace phasecast::learn

int main(int argc, char** argv) { return phasecast::learn::run(argc, argv); }
