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

int run(int argc, char** argv) {
  CLI::App app("Runs forecasters", "phasecast");
  ForecastOptions options;
  add_forecast(app, options);
  if (const std::optional<int> code = parse(app, argc, argv)) return *code;
  // The worker is chosen before MPI starts, but a fault is reported after, so that it is said once.
  ModelFile first;
  std::exception_ptr fault;
  try {
    first = read_model_file(find_model(options.models.front()));
  } catch (const std::exception&) {
    fault = std::current_exception();
  }
  if (!fault && first.network.kind == Kind::recurrent) {
    execv(sibling_program("phasecast-learn").c_str(), argv);
    return report(InputError(options.models.front() +
                             ": a recurrent model needs LibTorch, and this PhaseCast was built without it"));
  }
  keep_freed_memory();
  return run_ranks([&](const Communicator& world) {
    world.on_root([&] {
      if (fault) std::rethrow_exception(fault);
      forecast_leaps(options, std::move(first));
    });
  });
}

}  // namespace
}  // namespace phasecast::learn

int main(int argc, char** argv) { return phasecast::learn::run(argc, argv); }
