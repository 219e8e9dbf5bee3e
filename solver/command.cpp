#include "solver/command.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <exception>
#include <iostream>
#include <set>

#include "core/config/load.hpp"
#include "core/files.hpp"
#include "core/help.hpp"
#include "core/installation.hpp"
#include "core/mpi/run_ranks.hpp"

namespace phasecast {
namespace {

constexpr const char* example = R"(Examples:
  phasecast simulate configs/ternary.yaml --out ternary.h5 --set time.end=900
  mpirun -n 4 phasecast simulate configs/ternary.yaml --out large.h5 --set 'grid.size=[1024, 1024]'
  phasecast simulate a.yaml b.yaml --out a.h5 --out b.h5 --device gpu

Run a stopped command again to resume it, or with a later time.end to extend its shard.
Exit codes: 0 done, 2 bad input, 3 diverged, 75 stopped with a checkpoint, 1 anything else.)";

struct Arguments {
  std::vector<std::string> configs;
  std::vector<std::filesystem::path> outs;
  std::string device = "cpu";
  std::vector<std::string> overrides;
  RunOptions options;
};

void describe(CLI::App& app, Arguments& arguments) {
  RunOptions& options = arguments.options;
  app.footer(example);
  keep_examples_whole(app);
  app.add_option("config", arguments.configs, "The simulation's YAML file, or several")->required()->type_name("FILE");
  app.add_option("--out", arguments.outs, "The shard to write; one --out for each file, in their order")
      ->required()
      ->allow_extra_args(false)
      ->type_name("FILE.h5");
  app.add_option("--device", arguments.device, "Where to step")
      ->check(CLI::IsMember({"cpu", "gpu"}))
      ->capture_default_str()
      ->type_name("");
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

std::vector<Simulation> read_simulations(const Arguments& arguments) {
  if (arguments.configs.size() != arguments.outs.size()) {
    throw InputError(fmt::format("--out: give one for each simulation file; got {} for {}", arguments.outs.size(),
                                 arguments.configs.size()));
  }
  std::vector<Simulation> simulations;
  std::set<std::filesystem::path> outs;
  for (const std::string& file : arguments.configs) {
    const std::filesystem::path& out = arguments.outs[simulations.size()];
    if (!out.empty() && !outs.insert(std::filesystem::absolute(out).lexically_normal()).second) {
      throw InputError(fmt::format("--out: {} is given twice", out.string()));
    }
    simulations.push_back({read_simulation(load_settings(file, arguments.overrides)), file, out});
  }
  return simulations;
}

/// Becomes another worker, if these simulations need one.
void hand_over(char** argv, const Arguments& arguments, const std::vector<Simulation>& simulations) {
  if (arguments.device == "gpu") {
    const std::filesystem::path worker = sibling_program("phasecast-gpu");
    if (!std::filesystem::exists(worker)) {
      throw InputError("--device gpu: this PhaseCast was built without a CUDA Kokkos; see docs/gpu.md");
    }
    // Without the driver's library the worker would not even load.
    if (PHASECAST_CUDA && dlopen("libcuda.so.1", RTLD_LAZY) == nullptr) {
      throw InputError("--device gpu: found no GPU: this machine has no NVIDIA driver");
    }
    execv(worker.c_str(), argv);
    throw Error(system_failure("start", worker));
  }
  for (const Simulation& simulation : simulations) {
    if (simulation.config.stepping.method != Method::implicit) continue;
    execv(sibling_program("phasecast-implicit").c_str(), argv);
    throw InputError(simulation.source +
                     ": time.method: implicit needs PETSc, and this PhaseCast was built without it");
  }
}

}  // namespace

int simulate_command(int argc, char** argv, SolverWorker worker,
                     const std::function<void(const Communicator&, const Work&)>& host) {
  Arguments arguments;
  CLI::App app("Simulate a Cahn-Hilliard trajectory into an HDF5 shard, alone or under mpirun or srun.",
               "phasecast simulate");
  describe(app, arguments);

  // The worker is chosen before MPI starts, but a fault is reported after, so that it is said once.
  std::vector<Simulation> simulations;
  std::exception_ptr fault;
  try {
    app.parse(argc, argv);
    simulations = read_simulations(arguments);
    if (worker == SolverWorker::cpu) hand_over(argv, arguments, simulations);
  } catch (const CLI::CallForHelp&) {
    std::cout << app.help();
    return 0;
  } catch (const CLI::ParseError& error) {
    fault = std::make_exception_ptr(InputError(std::string(error.what()) + " (see phasecast simulate --help)"));
  } catch (const std::exception&) {
    fault = std::current_exception();
  }
  listen_for_stop();
  arguments.options.on_gpu = worker == SolverWorker::gpu;
  const RunOptions& options = arguments.options;
  const auto body = [&](const Communicator& world) {
    world.together([&] {
      if (fault) std::rethrow_exception(fault);
    });
    const KokkosRuntime kokkos(world);
    host(world, [&](const IntegratorFactory& make_integrator, const std::string& device) {
      if (!device.empty() && !options.quiet) fmt::print(stderr, "rank {}: on {}\n", world.rank(), device);
      if (simulations.size() == 1) return simulate(world, simulations.front(), options, make_integrator);
      simulate_many(world, simulations, options, make_integrator);
    });
  };
  // A GPU leaves the host's cores free to write meanwhile.
  return run_ranks(body, options.on_gpu ? MPI_THREAD_MULTIPLE : MPI_THREAD_FUNNELED);
}

}  // namespace phasecast
