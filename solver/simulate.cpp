#include "solver/simulate.hpp"

#include <fmt/core.h>

#include <optional>
#include <utility>

#include "core/machine.hpp"
#include "core/progress.hpp"
#include "core/stop_request.hpp"
#include "core/store/recorder.hpp"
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

/// Steps from frame to frame, with checkpoints between steps.
class FrameLoop {
 public:
  FrameLoop(const Problem& problem, const Schedule& schedule, const RunOptions& options, Recorder& recorder,
            Integrator& integrator)
      : ranks_(problem.ranks),
        schedule_(schedule),
        options_(options),
        recorder_(recorder),
        integrator_(integrator),
        frame_(problem.model.fields() * problem.partition.owned().cells()) {
    if (ranks_.is_root() && !options.quiet) {
      progress_.emplace(options.out.filename().string(), schedule.end - schedule.start, reached());
    }
  }

  void run() {
    const std::vector<double> times = schedule_.times();
    for (bool stepped = false; recorder_.frames() < times.size();) {
      const double target = times[recorder_.frames()];
      if (integrator_.time() >= target) {
        integrator_.sample(target, std::span(frame_));
        recorder_.append(frame_);
        continue;
      }
      // Every invocation takes a step, so that even one that is always stopped at once ends some day.
      if (std::exchange(stepped, true)) checkpoint_if_due();
      step(target);
      if (progress_ && progress_->due()) progress_->update(reached(), fmt::format("t = {:.6g}", integrator_.time()));
    }
  }

 private:
  double reached() const { return std::min(integrator_.time(), schedule_.end) - schedule_.start; }

  void step(double target) {
    try {
      integrator_.step(target);
    } catch (const CollectiveError& error) {
      if (error.code() != ExitCode::diverged) throw;
      const std::filesystem::path kept = recorder_.keep_diverged(error.what());
      throw CollectiveError(fmt::format("{}. The frames before that are in {}", error.what(), kept.string()),
                            error.code());
    }
  }

  void checkpoint_if_due() {
    enum Need : int { nothing, checkpoint, stop };
    const bool stopping = stop_requested() || options_.started.seconds() >= options_.deadline;
    const Need own = stopping ? stop : since_checkpoint_.seconds() >= options_.checkpoint_every ? checkpoint : nothing;
    const int agreed = ranks_.reduced<int>(own, MPI_MAX);
    if (agreed == nothing) return;
    recorder_.checkpoint(integrator_.state());
    since_checkpoint_ = {};
    if (agreed == checkpoint) return;
    throw CollectiveError(
        fmt::format("stopped at t = {:.6g} of {:.6g} with a checkpoint; run the same command to go on",
                    integrator_.time(), schedule_.end),
        ExitCode::stopped);
  }

  const Communicator& ranks_;
  const Schedule& schedule_;
  const RunOptions& options_;
  Recorder& recorder_;
  Integrator& integrator_;
  std::vector<float> frame_;
  std::optional<Progress> progress_;
  Stopwatch since_checkpoint_;
};

}  // namespace

void simulate(const Communicator& ranks, const SimulationConfig& config, const std::string& source,
              const RunOptions& options, const IntegratorFactory& make_integrator) {
  const auto say = [&](const std::string& line) {
    if (ranks.is_root() && !options.quiet) fmt::print(stderr, "{}: {}\n", options.out.string(), line);
  };
  const Problem problem = naming(source, [&] { return Problem(ranks, config.model, config.grid, config.stepping); });
  const Block& owned = problem.partition.owned();

  // The start is tried before the output is touched, so that bad input leaves nothing behind.
  std::string digest;
  std::unique_ptr<Integrator> integrator = naming(source, [&] {
    require_memory(problem);
    std::vector<double> fields;
    ranks.together([&] { fields = initial_fields(config, owned); });
    ranks.on_root([&] { digest = start_digest(config.initial); });
    return make_integrator(problem, starting_state(config.schedule.start, std::move(fields)));
  });
  if (options.check_only) return;
  ranks.broadcast(digest);

  Recorder recorder(ranks, config, owned, digest, options.out);
  if (recorder.complete()) return say("already complete");
  if (std::optional<SolverState> earlier = recorder.take_state()) {
    integrator.reset();
    integrator = make_integrator(problem, std::move(*earlier));
    say(fmt::format("going on from t = {:.6g}, with {} frames", integrator->time(), recorder.frames()));
  }
  FrameLoop(problem, config.schedule, options, recorder, *integrator).run();

  std::vector<double> final_fields(config.model.fields() * owned.cells());
  integrator->sample(config.schedule.end, std::span(final_fields));
  const SolverState state = integrator->release();
  integrator.reset();
  recorder.publish(state, final_fields);
  say(fmt::format("{} frames to t = {:.6g}, {} steps, {:.2f} s", recorder.frames(), config.schedule.end,
                  state.controller.at("counts").at("steps").get<std::int64_t>(), options.started.seconds()));
}

}  // namespace phasecast
