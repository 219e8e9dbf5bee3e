#include "learn/forecast/start.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/config/load.hpp"
#include "core/room.hpp"
#include "core/store/data_set.hpp"
#include "core/store/npy.hpp"
#include "learn/evaluate/plan.hpp"

namespace phasecast::learn {
namespace {

Start start_from_shard(const ForecastOptions& options, const ModelFile& model) {
  if (!options.previous.empty() || !options.assignments.empty()) {
    throw InputError("--previous and --set apply only to .npy fields; a shard has its own frames and physics");
  }
  const Shard shard(options.from);
  require_frames(shard);
  if (model.network.kind == Kind::recurrent) model.encoding.check(shard.config(), shard.path());
  Start start{.config = shard.config(), .time = options.at.value_or(shard.times().back()), .shard = shard};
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
  const auto* wells = std::get_if<DoubleWell>(&config.model.free_energy);  // A double well overshoots.
  const double slack = wells == nullptr ? 1e-6 : 0.25 + std::max({0.0, -wells->low, wells->high - 1});
  for (Index cell = 0; cell < cells; ++cell) {
    const double a = values[cell], b = config.model.fields() == 2 ? values[cells + cell] : 0;
    if (std::min({a, b, 1 - a - b}) >= -slack) continue;
    throw InputError(fmt::format(
        "{}: cell ({}, {}) does not hold fractions from 0 to 1{}", file.string(), cell / config.grid.size[1],
        cell % config.grid.size[1],
        wells == nullptr ? "" : ". Give an order parameter as `import` stores it: (value - low) / (high - low)"));
  }
  return {config.grid.size, config.model.fields(), {values.begin(), values.end()}};
}

Start start_from_fields(const ForecastOptions& options, const ModelFile& model) {
  if (model.network.input_frames == 1 && !options.previous.empty()) {
    throw InputError(options.models.front() + " forecasts from one frame, so it takes no --previous");
  }
  if (std::ssize(options.previous) + 1 != model.network.input_frames) {
    throw InputError(fmt::format(
        "{} forecasts from {} frame(s), {} apart in time, and an .npy field is one. Give {} earlier field(s) with "
        "--previous, oldest first, or start from a shard",
        options.models.front(), model.network.input_frames, model.network.interval, model.network.input_frames - 1));
  }
  const Setting physics =
      apply_overrides(parse_settings(model.physics[0].dump(), options.models.front()), options.assignments);
  physics.allow({"model", "grid"});
  physics["grid"].allow({"spacing", "boundary"});
  Start start{.config = read_simulation(physics), .time = options.at.value_or(0)};
  const NpyField field(options.from, start.config.model.fields());
  if (field.dimensions() != 2) {
    throw InputError(
        fmt::format("{}: is not a 2D field of a {} alloy", options.from.string(), start.config.model.kind()));
  }
  start.config.grid.size = field.size();
  start.config.initial = {.composition = {}, .formula = {}, .file = options.from.filename(), .at = {}};
  if (model.network.kind == Kind::recurrent) model.encoding.check(start.config, options.from);
  for (const auto& file : options.previous) start.frames.push_back(read_field(file, start.config));
  start.frames.push_back(read_field(options.from, start.config));
  fmt::print(stderr, "an .npy field carries no physics; taking {}\n", physics_of(start.config).dump());
  return start;
}

}  // namespace

void Start::schedule(double duration, double save_every) {
  config.schedule = {.start = time, .end = time + duration, .save_from = time, .save_every = save_every, .save_at = {}};
}

Json Start::origin(const Json& model_digests) const {
  Json origin{{"kind", "forecast"}, {"model", model_digests}, {"projected", true}};
  for (const Frame& frame : frames) origin["start"].push_back(values_digest(frame.values));
  return origin;
}

Start read_start(const ForecastOptions& options, const ModelFile& model) {
  return options.from.extension() == ".npy" ? start_from_fields(options, model) : start_from_shard(options, model);
}

void require_forecast_memory(const ForecastOptions& options, const SimulationConfig& config, double bytes_per_cell) {
  require_memory(bytes_per_cell * static_cast<double>(config.grid.cells()), options.from.string() + ": its forecast",
                 "a forecast runs on one machine, so use a larger one or a smaller grid");
}

}  // namespace phasecast::learn
