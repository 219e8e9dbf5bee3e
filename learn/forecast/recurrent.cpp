#include "learn/forecast/recurrent.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/analysis/measures.hpp"
#include "core/progress.hpp"
#include "core/store/write_shard.hpp"
#include "learn/evaluate/predictors.hpp"
#include "learn/forecast/start.hpp"
#include "learn/hybrid/solver_run.hpp"
#include "learn/memory_need.hpp"

namespace phasecast::learn {
namespace {

std::size_t count_steps(double duration, double interval) {
  const double steps = std::round(duration / interval);
  if (std::isnan(steps) || steps < 1 || steps >= Schedule::most_frames || !same_time(steps * interval, duration)) {
    throw InputError(fmt::format("--duration {}: must be from 1 to {} whole steps of the model's interval, {}",
                                 duration, Schedule::most_frames - 1, interval));
  }
  return static_cast<std::size_t>(steps);
}

}  // namespace

void forecast_recurrent(const ForecastOptions& options) {
  if (options.models.size() > 1 || options.leap || options.save_every || options.hybrid) {
    throw InputError(options.models.front() +
                     " is a recurrent model; --leap, --save-every, --hybrid and ensembles need leap models");
  }
  const ModelFile model = read_model_file(options.models.front());
  const Forecaster forecaster = make_forecaster(model, options.models.front());
  const double interval = model.network.interval;
  const std::size_t steps = count_steps(options.duration, interval);
  Start start = read_start(options, model);
  start.schedule(options.duration, interval);
  if (std::ranges::count(model.physics, physics_of(start.config)) == 0) {
    fmt::print(stderr, "note: the model was trained on other physics, which its forecast will follow: {}\n",
               model.physics[0].dump());
  }

  NetworkPredictor rollout(forecaster, model.encoding, model.network.input_frames);
  for (const Frame& frame : start.frames) rollout.push(frame);
  const auto produce = [&](const FrameSink& sink) {
    require_forecast_memory(options, start.config, forecast_bytes(model.network, model.encoding.fields));
    std::optional<Progress> progress;
    if (!options.quiet) progress.emplace("forecasting", steps);
    const std::vector<double> means = mean_composition(start.frames.back());
    sink(start.time, start.frames.back().values);
    for (std::size_t step = 1; step <= steps; ++step) {
      const double time = step == steps ? start.config.schedule.end : start.time + static_cast<double>(step) * interval;
      sink(time, make_valid(start.config.model, rollout.step().frame, means).values);
      if (progress) progress->update(static_cast<double>(step));
    }
    return Json{{"network_frames", rollout.steps()}, {"network_seconds", rollout.seconds()}};
  };
  const bool made = write_shard(Communicator(MPI_COMM_SELF), options.out, start.config,
                                start.origin(model_digest(model)), steps + 1, produce);
  if (options.quiet) return;
  fmt::print(stderr, "{}: {}\n", options.out.string(),
             made ? fmt::format("t = {} to {}; {:.3g} s in the network", start.time, start.config.schedule.end,
                                rollout.seconds())
                  : "already holds this forecast");
}

}  // namespace phasecast::learn
