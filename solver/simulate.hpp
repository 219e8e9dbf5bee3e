#pragma once

#include <filesystem>
#include <functional>
#include <limits>
#include <span>
#include <string>

#include "core/stop_request.hpp"
#include "core/stopwatch.hpp"
#include "solver/integrator.hpp"

namespace phasecast {

struct Simulation {
  SimulationConfig config;
  std::string source;  ///< Names the settings in messages.
  std::filesystem::path out;
};

/// How one invocation runs. Nothing here changes the shard's contents.
struct RunOptions {
  double checkpoint_every = 600;                              ///< Seconds.
  double deadline = std::numeric_limits<double>::infinity();  ///< Seconds after `started`.
  Stopwatch started{};
  bool quiet = false;
  bool check_only = false;  ///< Stop once the start and the method are known to be valid.
  bool on_gpu = false;

  bool stopping() const { return stop_requested() || started.seconds() >= deadline; }
};

using IntegratorFactory = std::function<std::unique_ptr<Integrator>(const Problem&, SolverState)>;

/// Collective. Makes the shard of one trajectory, going on from whatever earlier runs left. Throws a
/// CollectiveError if it stops with a checkpoint or diverges.
void simulate(const Communicator& ranks, const Simulation& simulation, const RunOptions& options,
              const IntegratorFactory& make_integrator);

/// Collective. The same for several trajectories. Each rank takes its share of them, and on a GPU
/// steps as many at once as fill it. One that fails is reported and leaves the others to finish.
void simulate_many(const Communicator& ranks, std::span<const Simulation> simulations, const RunOptions& options,
                   const IntegratorFactory& make_integrator);

}  // namespace phasecast
