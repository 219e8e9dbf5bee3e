#include "solver/trajectory_run.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/mpi/ranks_room.hpp"
#include "core/solver_memory.hpp"
#include "core/store/output.hpp"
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

bool is_begun(const Communicator& ranks, const std::filesystem::path& out) {
  std::error_code unreachable;  // The recorder will say why.
  const bool found = ranks.is_root() && (exists(out, unreachable) || exists(Workplace::checkpoint(out), unreachable));
  return ranks.reduced(found ? 1 : 0, MPI_MAX) != 0;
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

  // A new run's start is tried before the output is touched, so that bad input leaves nothing behind.
  if (options.check_only || !is_begun(ranks, simulation.out)) start(make_integrator);
  if (options.check_only) {
    integrator_.reset();
    return;
  }
  std::string digest;
  naming(simulation.source, [&] { ranks.on_root([&] { digest = start_digest(config.initial); }); });
  ranks.broadcast(digest);

  Recorder& recorder = *(recorder_ = std::make_unique<Recorder>(writers_, config, owned, digest, simulation.out));
  if (recorder.complete()) {
    integrator_.reset();
    say("already complete");
    return;
  }
  frames_ = recorder.frames();
  if (!integrator_) check_memory();
  if (std::optional<SolverState> earlier = recorder.take_state()) {
    integrator_.reset();
    integrator_ = naming(simulation.source, [&] { return make_integrator(problem_, std::move(*earlier)); });
    say(fmt::format("going on from t = {:.6g}, with {} frames", integrator_->time(), frames_));
  }
  if (!integrator_) start(make_integrator);
  frame_.resize(config.model.fields() * owned.cells());
  since_checkpoint_ = {};
}

TrajectoryRun::~TrajectoryRun() { output_.drain(); }

void TrajectoryRun::check_memory() const {
  const auto cells = static_cast<double>(problem_.partition.owned().cells());
  require_memory(problem_.ranks, cells * simulation_bytes(simulation_.config, options_.on_gpu),
                 simulation_.source + ": grid.size: the simulation", "use a smaller grid or more machines");
}

void TrajectoryRun::start(const IntegratorFactory& make_integrator) {
  const SimulationConfig& config = simulation_.config;
  check_memory();
  integrator_ = naming(simulation_.source, [&] {
    std::vector<double> fields;
    problem_.ranks.together([&] { fields = initial_fields(config, problem_.partition.owned()); });
    return make_integrator(problem_, starting_state(config.schedule.start, std::move(fields)));
  });
}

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
