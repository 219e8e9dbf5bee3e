#pragma once

#include <filesystem>
#include <functional>
#include <limits>

#include "core/stopwatch.hpp"
#include "solver/integrator.hpp"

namespace phasecast {

/// How one invocation runs. Nothing here changes the shard's contents.
struct RunOptions {
  std::filesystem::path out;
  double checkpoint_every = 600;                              ///< Seconds.
  double deadline = std::numeric_limits<double>::infinity();  ///< Seconds after `started`.
  Stopwatch started{};
  bool quiet = false;
  bool check_only = false;  ///< Stop once the start and the method are known to be valid.
};

using IntegratorFactory = std::function<std::unique_ptr<Integrator>(const Problem&, SolverState)>;

/// Collective. Makes the shard of one trajectory, going on from whatever earlier runs left. Throws a
/// CollectiveError if it stops with a checkpoint or diverges. `source` names the settings in messages.
void simulate(const Communicator& ranks, const SimulationConfig& config, const std::string& source,
              const RunOptions& options, const IntegratorFactory& make_integrator);

}  // namespace phasecast
