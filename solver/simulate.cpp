#include "solver/simulate.hpp"

#include <fmt/core.h>

#include <list>
#include <optional>
#include <utility>

#include "core/progress.hpp"
#include "solver/trajectory_run.hpp"

namespace phasecast {
namespace {

// This many of 128 x 128 fill a GPU, and their open files stay within the usual limit of 1024.
constexpr std::size_t most_side_by_side = 128;
constexpr Index most_cells_side_by_side = Index{1} << 24;

/// One rank's trajectories. Each round prepares all that are open before it steps any, so that a GPU steps them
/// together.
class Rounds {
 public:
  Rounds(const RunOptions& options, const IntegratorFactory& make_integrator, std::size_t most_open)
      : options_(options), make_integrator_(make_integrator), most_open_(most_open) {}

  /// `progress`, if any, counts trajectories.
  void run(const std::vector<const Simulation*>& simulations, Progress* progress) {
    for (auto next = simulations.begin(); next != simulations.end() || !open_.empty();) {
      while (next != simulations.end() && has_room(**next)) {
        // As with one trajectory, every invocation takes a step.
        if (stepped_ && options_.stopping()) {
          stopped += static_cast<int>(simulations.end() - std::exchange(next, simulations.end()));
        } else {
          open(**next++);
        }
      }
      each_open([](TrajectoryRun& run) {
        if (run.prepare()) return true;
        run.finish();
        return false;
      });
      each_open([&](TrajectoryRun& run) {
        run.step();
        return stepped_ = true;
      });
      if (progress != nullptr && progress->due()) {
        progress->update(static_cast<double>(next - simulations.begin()) - open_work(),
                         fmt::format("{} at once", open_.size()));
      }
    }
  }

  int stopped = 0;
  int failed = 0;
  ExitCode failure = ExitCode::done;  ///< Their code, if they agree on one.

 private:
  struct Open {
    const Simulation& simulation;
    std::unique_ptr<TrajectoryRun> run;
  };

  /// What is left of the open trajectories, each counting as 1 at its start.
  double open_work() const {
    double left = 0;
    for (const auto& [simulation, run] : open_) {
      const Schedule& schedule = simulation.config.schedule;
      left += (schedule.end - run->time()) / (schedule.end - schedule.start);
    }
    return left;
  }

  bool has_room(const Simulation& simulation) const {
    Index cells = simulation.config.grid.cells();
    for (const Open& other : open_) cells += other.simulation.config.grid.cells();
    return open_.empty() || (open_.size() < most_open_ && cells <= most_cells_side_by_side);
  }

  void open(const Simulation& simulation) {
    survive(simulation, [&] {
      open_.push_back(
          {simulation, std::make_unique<TrajectoryRun>(alone_, simulation, options_, make_integrator_, output_)});
      return true;
    });
  }

  /// Closes those for which `act` throws or returns false.
  void each_open(const std::function<bool(TrajectoryRun&)>& act) {
    for (auto each = open_.begin(); each != open_.end();) {
      each = survive(each->simulation, [&] { return act(*each->run); }) ? std::next(each) : open_.erase(each);
    }
  }

  bool survive(const Simulation& simulation, const std::function<bool()>& work) {
    try {
      return work();
    } catch (const Error& error) {
      if (error.code() == ExitCode::stopped) {
        ++stopped;
        return false;
      }
      report(Error(fmt::format("{}: {}", simulation.out.string(), error.what())));
      failure = failed++ == 0 || failure == error.code() ? error.code() : ExitCode::failure;
      return false;
    }
  }

  const RunOptions& options_;
  const IntegratorFactory& make_integrator_;
  std::size_t most_open_;
  Communicator alone_{MPI_COMM_SELF};
  OutputQueue output_{alone_.size()};
  std::list<Open> open_;
  bool stepped_ = false;
};

}  // namespace

void simulate(const Communicator& ranks, const Simulation& simulation, const RunOptions& options,
              const IntegratorFactory& make_integrator) {
  OutputQueue output(ranks.size());
  TrajectoryRun run(ranks, simulation, options, make_integrator, output);
  const Schedule& schedule = simulation.config.schedule;
  std::optional<Progress> progress;
  if (ranks.is_root() && !options.quiet) {
    progress.emplace(simulation.out.filename().string(), schedule.end - schedule.start, run.time() - schedule.start);
  }
  while (run.prepare()) {
    run.step();
    if (progress && progress->due())
      progress->update(run.time() - schedule.start, fmt::format("t = {:.6g}", run.time()));
  }
  progress.reset();
  run.finish();
}

void simulate_many(const Communicator& ranks, std::span<const Simulation> simulations, const RunOptions& options,
                   const IntegratorFactory& make_integrator) {
  std::vector<const Simulation*> share;
  for (std::size_t index = ranks.rank(); index < simulations.size(); index += ranks.size()) {
    share.push_back(&simulations[index]);
  }
  Rounds rounds(options, make_integrator, options.on_gpu ? most_side_by_side : 1);
  {
    Progress progress("trajectories", static_cast<double>(share.size()));
    rounds.run(share, ranks.is_root() && !options.quiet ? &progress : nullptr);
  }

  const int stopped = ranks.reduced(rounds.stopped, MPI_SUM), failed = ranks.reduced(rounds.failed, MPI_SUM);
  if (stopped > 0) {
    throw CollectiveError(fmt::format("stopped with {} of {} trajectories unfinished; run the same command to go on",
                                      stopped, simulations.size()),
                          ExitCode::stopped);
  }
  if (failed == 0) return;
  throw CollectiveError(fmt::format("{} of {} trajectories failed", failed, simulations.size()),
                        static_cast<ExitCode>(ranks.reduced(static_cast<int>(rounds.failure), MPI_MAX)));
}

}  // namespace phasecast
