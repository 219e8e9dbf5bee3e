#include "solver/trajectory_run.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/machine.hpp"
#include "core/store/start_digest.hpp"
#include "solver/initial/start.hpp"

namespace phasecast {
namespace {

/// Runs `work`, and puts the settings' file before the key in what it refuses.
template <class Work>
auto naming(const std::string& source, const Work& work) {
  try {
    return work();
  } catch (const CollectiveError& error) {
    if (error.code() != ExitCode::bad_input) throw;
    throw CollectiveError(fmt::format("{}: {}", source, error.what()), error.code());
  }
}

/// Refuses a grid whose least need, the explicit methods' arrays, is beyond a machine's memory.
void require_memory(const Problem& problem) {
  const double bytes_per_value = problem.stepping.method == Method::euler ? 36 : 52;
  const double own = bytes_per_value * problem.model.fields() * static_cast<double>(problem.partition.owned().cells());
  const double needed = problem.ranks.machine().reduced(own, MPI_SUM);
  problem.ranks.together([&] {
    if (needed < memory_bytes()) return;
    throw InputError(fmt::format(
        "grid.size: needs at least {:.0f} GB on a machine that has {:.0f} GB; use a smaller grid or more machines",
        needed / 1e9, memory_bytes() / 1e9));
  });
}

}  // namespace

TrajectoryRun::TrajectoryRun(const Communicator& ranks, const Simulation& simulation, const RunOptions& options,
                             const IntegratorFactory& make_integrator, OutputQueue& output)
    : simulation_(simulation),
      options_(options),
      output_(output),
      problem_(naming(
          simulation.source,
          [&, &config = simulation.config] { return Problem(ranks, config.model, config.grid, config.stepping); })),
      writers_(ranks.handle()),
      times_(simulation.config.schedule.times()) {
  const SimulationConfig& config = simulation.config;
  const Block& owned = problem_.partition.owned();
  output.drain();

  // The start is tried before the output is touched, so that bad input leaves nothing behind.
  std::string digest;
  std::unique_ptr<Integrator> integrator = naming(simulation.source, [&] {
    require_memory(problem_);
    std::vector<double> fields;
    ranks.together([&] { fields = initial_fields(config, owned); });
    ranks.on_root([&] { digest = start_digest(config.initial); });
    return make_integrator(problem_, starting_state(config.schedule.start, std::move(fields)));
  });
  if (options.check_only) return;
  ranks.broadcast(digest);

  Recorder& recorder = *(recorder_ = std::make_unique<Recorder>(writers_, config, owned, digest, simulation.out));
  if (recorder.complete()) {
    say("already complete");
    return;
  }
  frames_ = recorder.frames();
  if (std::optional<SolverState> earlier = recorder.take_state()) {
    integrator.reset();
    integrator = make_integrator(problem_, std::move(*earlier));
    say(fmt::format("going on from t = {:.6g}, with {} frames", integrator->time(), frames_));
  }
  integrator_ = std::move(integrator);
  frame_.resize(config.model.fields() * owned.cells());
  since_checkpoint_ = {};
}

TrajectoryRun::~TrajectoryRun() { output_.drain(); }

void TrajectoryRun::say(const std::string& line) const {
  if (problem_.ranks.is_root() && !options_.quiet) fmt::print(stderr, "{}: {}\n", simulation_.out.string(), line);
}

double TrajectoryRun::time() const {
  const double end = simulation_.config.schedule.end;
  return integrator_ ? std::min(integrator_->time(), end) : end;
}

Recorder& TrajectoryRun::idle_recorder() {
  if (writing_.valid()) writing_.get();
  output_.drain();
  return *recorder_;
}

bool TrajectoryRun::prepare() {
  if (!integrator_) return false;
  for (; frames_ < times_.size() && integrator_->time() >= times_[frames_]; ++frames_) {
    // All ranks hear of a failed write here, or they would part ways.
    if (writing_.valid()) writing_.get();
    integrator_->sample(times_[frames_], std::span(frame_));
    writing_ = output_.post([this] { recorder_->append(frame_); });
  }
  if (frames_ == times_.size()) return false;
  // Every invocation takes a step, so that even one that is always stopped at once ends some day.
  if (std::exchange(stepped_, true)) checkpoint_if_due();
  integrator_->expect_step();
  return true;
}

void TrajectoryRun::step() {
  try {
    integrator_->step(times_[frames_]);
  } catch (const CollectiveError& error) {
    if (error.code() != ExitCode::diverged) throw;
    const std::filesystem::path kept = idle_recorder().keep_diverged(error.what());
    throw CollectiveError(fmt::format("{}. The frames before that are in {}", error.what(), kept.string()),
                          error.code());
  }
}

void TrajectoryRun::checkpoint_if_due() {
  enum Need : int { nothing, checkpoint, stop };
  const Need own = options_.stopping()                                        ? stop
                   : since_checkpoint_.seconds() >= options_.checkpoint_every ? checkpoint
                                                                              : nothing;
  const int agreed = problem_.ranks.reduced<int>(own, MPI_MAX);
  if (agreed == nothing) return;
  idle_recorder().checkpoint(integrator_->state());
  since_checkpoint_ = {};
  if (agreed == checkpoint) return;
  throw CollectiveError(fmt::format("stopped at t = {:.6g} of {:.6g} with a checkpoint; run the same command to go on",
                                    integrator_->time(), simulation_.config.schedule.end),
                        ExitCode::stopped);
}

void TrajectoryRun::finish() {
  if (!integrator_) return;
  const double end = simulation_.config.schedule.end;
  std::vector<double> final_fields(frame_.size());
  integrator_->sample(end, std::span(final_fields));
  const SolverState state = integrator_->release();
  integrator_.reset();
  idle_recorder().publish(state, final_fields);
  say(fmt::format("{} frames to t = {:.6g}, {} steps, {:.2f} s", frames_, end,
                  state.controller.at("counts").at("steps").get<std::int64_t>(), options_.started.seconds()));
}

}  // namespace phasecast
