#include "solver/command.hpp"

#include <unistd.h>

#include <CLI/CLI.hpp>
#include <exception>
#include <iostream>

#include "core/config/load.hpp"
#include "core/mpi/run_ranks.hpp"
#include "core/stop_request.hpp"

namespace phasecast {
namespace {

constexpr const char* example = R"(Examples:
  phasecast simulate configs/ternary.yaml --out ternary.h5 --set time.end=900
  mpirun -n 4 phasecast simulate configs/ternary.yaml --out large.h5 --set 'grid.size=[1024, 1024]'

Run a stopped command again to resume it, or with a later time.end to extend its shard.
Exit codes: 0 done, 2 bad input, 3 diverged, 75 stopped with a checkpoint, 1 anything else.)";

struct Arguments {
  std::string config;
  std::vector<std::string> overrides;
  RunOptions options;
};

void describe(CLI::App& app, Arguments& arguments) {
  RunOptions& options = arguments.options;
  app.footer(example);
  app.add_option("config", arguments.config, "The simulation's YAML file")->required()->type_name("FILE");
  app.add_option("--out", options.out, "The shard to write")->required()->type_name("FILE.h5");
  app.add_option("--set", arguments.overrides, "Override a key, as in time.end=900")
      ->allow_extra_args(false)
      ->type_name("KEY=VALUE");
  app.add_option("--checkpoint-every", options.checkpoint_every, "Wall time between checkpoints")
      ->check(CLI::NonNegativeNumber.description(""))
      ->capture_default_str()
      ->type_name("SECONDS");
  app.add_option("--deadline", options.deadline, "Stop with a checkpoint after this wall time")
      ->check(CLI::NonNegativeNumber.description(""))
      ->type_name("SECONDS");
  app.add_flag("--check", options.check_only, "Check the settings and the start, and write nothing");
  app.add_flag("--quiet", options.quiet, "Print only errors");
}

[[noreturn]] void become_implicit_worker(char** argv, const std::string& source) {
  execv(std::filesystem::read_symlink("/proc/self/exe").replace_filename("phasecast-implicit").c_str(), argv);
  throw InputError(source + ": time.method: implicit needs PETSc, and this PhaseCast was built without it");
}

}  // namespace

int simulate_command(int argc, char** argv, bool with_petsc, const IntegratorFactory& make_integrator) {
  Arguments arguments;
  CLI::App app("Simulate one Cahn-Hilliard trajectory into an HDF5 shard, alone or under mpirun or srun.",
               "phasecast simulate");
  describe(app, arguments);

  // The worker is chosen before MPI starts, but a fault is reported after, so that it is said once.
  SimulationConfig config;
  std::exception_ptr fault;
  try {
    app.parse(argc, argv);
    config = read_simulation(load_settings(arguments.config, arguments.overrides));
    if (config.stepping.method == Method::implicit && !with_petsc) become_implicit_worker(argv, arguments.config);
  } catch (const CLI::CallForHelp&) {
    std::cout << app.help();
    return 0;
  } catch (const CLI::ParseError& error) {
    fault = std::make_exception_ptr(InputError(std::string(error.what()) + " (see phasecast simulate --help)"));
  } catch (const std::exception&) {
    fault = std::current_exception();
  }
  listen_for_stop();
  return run_ranks([&](const Communicator& world) {
    world.together([&] {
      if (fault) std::rethrow_exception(fault);
    });
    const KokkosRuntime kokkos(world);
    simulate(world, config, arguments.config, arguments.options, make_integrator);
  });
}

}  // namespace phasecast
