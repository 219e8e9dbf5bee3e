#include "learn/evaluate/forecast.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/analysis/measures.hpp"
#include "core/config/load.hpp"
#include "core/progress.hpp"
#include "core/store/npy.hpp"
#include "core/store/write_shard.hpp"
#include "learn/evaluate/plan.hpp"
#include "learn/evaluate/predictors.hpp"
#include "learn/models/model_file.hpp"

namespace phasecast::learn {
namespace {

struct Start {
  SimulationConfig config;
  std::vector<Frame> frames{};  ///< Oldest first.
  double time = 0;
};

Start start_from_shard(const ForecastOptions& options, const ModelFile& model) {
  if (!options.previous.empty() || !options.assignments.empty()) {
    throw InputError("--previous and --set apply only to .npy fields; a shard has its own frames and physics");
  }
  const Shard shard(options.from);
  model.encoding.check(shard.config(), shard.path());
  Start start{.config = shard.config(), .time = options.at.value_or(shard.times().back())};
  for (const std::size_t frame : frames_up_to(shard, start.time, model.network.interval, model.network.input_frames)) {
    start.frames.push_back(shard.read(frame));
  }
  start.config.initial = {.composition = {}, .formula = {}, .file = options.from.filename(), .at = start.time};
  return start;
}

Frame read_field(const std::filesystem::path& file, const SimulationConfig& config) {
  const NpyField field(file, config.model.fields());
  field.expect(config.grid);
  const std::vector<double> values = field.read({.size = config.grid.size});
  const Index cells = config.grid.cells();
  const double slack = config.model.needs_fractions() ? 1e-6 : 0.25;  // A double well overshoots.
  for (Index cell = 0; cell < cells; ++cell) {
    const double a = values[cell], b = config.model.fields() == 2 ? values[cells + cell] : 0;
    if (std::min({a, b, 1 - a - b}) >= -slack) continue;
    throw InputError(fmt::format("{}: cell ({}, {}) does not hold fractions from 0 to 1", file.string(),
                                 cell / config.grid.size[1], cell % config.grid.size[1]));
  }
  return {config.grid.size, config.model.fields(), {values.begin(), values.end()}};
}

Start start_from_fields(const ForecastOptions& options, const ModelFile& model) {
  if (std::ssize(options.previous) + 1 != model.network.input_frames) {
    throw InputError(fmt::format(
        "{} forecasts from {} frame(s), {} apart in time, and an .npy field is one. Give {} earlier field(s) with "
        "--previous, oldest first, or start from a shard",
        options.model.string(), model.network.input_frames, model.network.interval, model.network.input_frames - 1));
  }
  const Setting physics =
      apply_overrides(parse_settings(model.physics[0].dump(), options.model.string()), options.assignments);
  physics.allow({"model", "grid"});
  physics["grid"].allow({"spacing", "boundary"});
  Start start{.config = read_simulation(physics), .time = options.at.value_or(0)};
  const NpyField field(options.from, model.encoding.fields);
  start.config.grid.dimensions = field.dimensions();
  start.config.grid.size = field.size();
  start.config.initial = {.composition = {}, .formula = {}, .file = options.from.filename(), .at = {}};
  model.encoding.check(start.config, options.from);
  for (const auto& file : options.previous) start.frames.push_back(read_field(file, start.config));
  start.frames.push_back(read_field(options.from, start.config));
  fmt::print(stderr, "an .npy field carries no physics; taking {}\n", physics_of(start.config).dump());
  return start;
}

std::size_t count_steps(double duration, double interval) {
  const double steps = std::round(duration / interval);
  if (std::isnan(steps) || steps < 1 || steps >= Schedule::most_frames || !same_time(steps * interval, duration)) {
    throw InputError(fmt::format("--duration {}: must be from 1 to {} whole steps of the model's interval, {}",
                                 duration, Schedule::most_frames - 1, interval));
  }
  return static_cast<std::size_t>(steps);
}

Json origin_of(const ModelFile& model, const Start& start) {
  Json origin{{"kind", "forecast"}, {"model", model_digest(model)}, {"projected", true}};
  for (const Frame& frame : start.frames) origin["start"].push_back(values_digest(frame.values));
  return origin;
}

void run(const ForecastOptions& options) {
  const ModelFile model = read_model_file(options.model);
  const Forecaster forecaster = make_forecaster(model, options.model);
  const double interval = model.network.interval;
  const std::size_t steps = count_steps(options.duration, interval);
  Start start =
      options.from.extension() == ".npy" ? start_from_fields(options, model) : start_from_shard(options, model);
  start.config.schedule = {.start = start.time,
                           .end = start.time + options.duration,
                           .save_from = start.time,
                           .save_every = interval,
                           .save_at = {}};
  if (std::ranges::count(model.physics, physics_of(start.config)) == 0) {
    fmt::print(stderr, "note: the model was trained on other physics, which its forecast will follow: {}\n",
               model.physics[0].dump());
  }

  NetworkPredictor rollout(forecaster, model.encoding, model.network.input_frames);
  for (const Frame& frame : start.frames) rollout.push(frame);
  const auto produce = [&](const FrameSink& sink) {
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
  const bool made =
      write_shard(Communicator(MPI_COMM_SELF), options.out, start.config, origin_of(model, start), steps + 1, produce);
  if (options.quiet) return;
  fmt::print(stderr, "{}: {}\n", options.out.string(),
             made ? fmt::format("t = {} to {}; {:.3g} s in the network", start.time, start.config.schedule.end,
                                rollout.seconds())
                  : "already holds this forecast");
}

}  // namespace

void forecast(const Communicator& world, const ForecastOptions& options) {
  world.on_root([&] { run(options); });
}

}  // namespace phasecast::learn
