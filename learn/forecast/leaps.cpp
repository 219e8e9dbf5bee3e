#include "learn/forecast/leaps.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/analysis/measures.hpp"
#include "core/progress.hpp"
#include "core/solver_memory.hpp"
#include "core/stopwatch.hpp"
#include "core/store/write_shard.hpp"
#include "learn/evaluate/settings.hpp"
#include "learn/forecast/ensemble.hpp"
#include "learn/forecast/start.hpp"
#include "learn/hybrid/hybrid.hpp"
#include "learn/memory_need.hpp"
#include "learn/models/shipped.hpp"

namespace phasecast::learn {
namespace {

constexpr std::size_t most_spread_rows = 10;
constexpr double most_default_frames = 50;

struct Member {
  std::string name;
  ModelFile model;
  std::string digest = model_digest(model);
};

std::vector<Member> read_members(const ForecastOptions& options, ModelFile first) {
  std::vector<Member> members;
  members.push_back({options.models.front(), std::move(first)});
  std::set<std::string> digests{members.front().digest};
  for (const std::string& name : std::span(options.models).subspan(1)) {
    const Member& member = members.emplace_back(Member{name, read_model_file(find_model(name))});
    if (member.model.network.kind != Kind::leap)
      throw InputError(name + " is a recurrent model; an ensemble needs leap models");
    if (!digests.insert(member.digest).second) throw InputError(name + " is in the ensemble twice; train other seeds");
  }
  return members;
}

double choose_leap(const ForecastOptions& options, const std::vector<Member>& members) {
  const ModelFile& first = members.front().model;
  const double preferred = std::clamp(first.network.interval, first.validity.shortest, first.validity.longest);
  const double leap = options.leap.value_or(options.hybrid ? first.validity.longest : preferred);
  for (const Member& member : members) {
    const Validity& trained = member.model.validity;
    if (earlier(leap, trained.shortest) || earlier(trained.longest, leap)) {
      throw InputError(fmt::format("--leap {}: {} was trained for leaps of {} to {}", leap, member.name,
                                   trained.shortest, trained.longest));
    }
  }
  return leap;
}

void check_length(const Start& start, double duration, double step, std::string_view what) {
  if (duration / step >= Schedule::most_frames - 1) {
    throw InputError(fmt::format("--duration {}: takes {:.3g} {}; the limit is {}", duration, duration / step, what,
                                 Schedule::most_frames));
  }
  if (!earlier(start.time, start.time + std::min(duration, step))) {
    throw InputError(fmt::format("a step of {} is lost in rounding beside the start's time, {}",
                                 std::min(duration, step), start.time));
  }
}

void refuse_outside(const ForecastOptions& options, const Member& member, const Start& start) {
  const Validity& validity = member.model.validity;
  const std::optional<std::string> cause = validity.against(start.config, start.frames.back());
  if (!cause) return;
  const bool passing = cause != validity.against_physics(start.config) &&
                       cause != validity.against_means(mean_composition(start.frames.back()));
  throw InputError(
      fmt::format("{}: is outside what the model '{}' is valid for: {}. {}", options.from.string(), member.name, *cause,
                  passing ? "Add --hybrid, which runs the solver until the model can leap, or else to the end"
                          : "Use a model trained or fine-tuned for it, or add --hybrid, which hands it to the solver"));
}

/// Every member keeps its latest frame and, in a hybrid, its solver; they leap in turn.
void check_memory(const ForecastOptions& options, const ModelFile& model, const SimulationConfig& config) {
  const int fields = config.model.fields();
  const auto members = static_cast<double>(options.models.size());
  const double frame = sizeof(float) * static_cast<double>(fields);
  const double bytes =
      options.hybrid
          ? members *
                (integrator_bytes(config.model, config.grid.dimensions, explicit_stepping(config.stepping)) + 2 * frame)
          : forecast_bytes(model.network, fields) + (members - 1) * frame;
  require_forecast_memory(options, config, bytes);
}

std::unique_ptr<Course> make_course(const Communicator& alone, const ForecastOptions& options,
                                    const std::vector<Member>& members, const Start& start, HybridSettings settings) {
  std::vector<std::unique_ptr<Course>> courses;
  for (const Member& member : members) {
    const Frame& frame = start.frames.back();
    if (options.hybrid) {
      courses.push_back(std::make_unique<Hybrid>(alone, member.model, member.name, start.config, frame, settings));
    } else {
      courses.push_back(std::make_unique<Leaping>(TimedLeaper(member.model, member.name, start.config), start.config,
                                                  frame, settings.longest));
    }
  }
  if (courses.size() == 1) return std::move(courses.front());
  return std::make_unique<Ensemble>(std::move(courses));
}

/// The spread at some of the frames, beside the error wherever the start's shard holds the truth.
std::string describe_spread(const Shard& forecast, const std::optional<Shard>& source) {
  const std::vector<double> spread = forecast.counts().at("spread");
  const std::string kind = source ? source->origin().value("kind", "") : "";
  const bool truthful = source && (kind == "simulation" || kind == "import");
  std::string text = fmt::format("{:>12}{:>12}{:>12}\n", "time", "spread", truthful ? "true MSE" : "");
  const std::size_t every = (spread.size() + most_spread_rows - 1) / most_spread_rows;
  for (std::size_t frame = 1 + (spread.size() - 1) % every; frame <= spread.size(); frame += every) {
    const double time = forecast.times()[frame];
    text += fmt::format("{:12g}{:12.2e}", time, spread[frame - 1]);
    if (truthful && std::ranges::any_of(source->times(), [&](double stored) { return same_time(stored, time); })) {
      text += fmt::format("{:12.2e}",
                          mean_squared_error(forecast.read(frame).values, source->read(source->frame_at(time)).values));
    }
    text += '\n';
  }
  return text;
}

std::string describe_work(const ForecastOptions& options, const Json& counts) {
  if (options.hybrid) return describe_hybrid(counts);
  return fmt::format("network: {} leaps; {:.3g} s\n", counts.at("network_frames").get<std::int64_t>(),
                     counts.at("network_seconds").get<double>());
}

std::string describe(const ForecastOptions& options, const Start& start, const Json& counts) {
  if (options.models.size() == 1) return describe_work(options, counts);
  std::string text;
  for (std::size_t i = 0; i < options.models.size(); ++i) {
    text += fmt::format("{}\n{}", options.models[i], describe_work(options, counts.at("members").at(i)));
  }
  return text + describe_spread(Shard(options.out), start.shard);
}

}  // namespace

void forecast_leaps(const ForecastOptions& options, ModelFile first) {
  const Stopwatch stopwatch;
  const std::vector<Member> members = read_members(options, std::move(first));
  const HybridSettings settings{choose_leap(options, members), options.tolerance.value_or(default_hybrid_tolerance),
                                options.leap.has_value()};
  Start start = read_start(options, members.front().model);
  const double save_every = options.save_every.value_or(
      settings.longest * std::ceil(options.duration / settings.longest / most_default_frames));
  check_length(start, options.duration, settings.longest, "leaps");
  check_length(start, options.duration, save_every, "frames");
  start.schedule(options.duration, save_every);
  Json digests;
  for (const Member& member : members) {
    if (!options.hybrid) refuse_outside(options, member, start);
    digests.push_back(member.digest);
  }
  Json origin = start.origin(members.size() == 1 ? digests.front() : digests);
  origin.update({{"leap", settings.longest}, {"projected", false}});
  if (options.hybrid) origin["hybrid"] = {{"tolerance", settings.tolerance}, {"start_long", settings.start_long}};

  const Communicator alone(MPI_COMM_SELF);
  const std::vector<double> times = start.config.schedule.times();
  Json counts;
  const bool made = write_shard(alone, options.out, start.config, origin, times.size(), [&](const FrameSink& sink) {
    check_memory(options, members.front().model, start.config);
    std::optional<KokkosRuntime> kokkos;
    if (options.hybrid) kokkos.emplace(alone);
    std::optional<Progress> progress;
    if (!options.quiet) progress.emplace("forecasting", options.duration);
    const std::unique_ptr<Course> course = make_course(alone, options, members, start, settings);
    sink(start.time, start.frames.back().values);
    for (std::size_t frame = 1; frame < times.size(); ++frame) {
      const double lead = frame + 1 < times.size() ? static_cast<double>(frame) * save_every : options.duration;
      sink(times[frame], course->at(lead).values);
      if (progress) progress->update(lead);
    }
    return counts = course->counts();
  });
  if (options.quiet) return;
  if (!made) {
    fmt::print(stderr, "{}: already holds this forecast\n", options.out.string());
    return;
  }
  fmt::print(stderr, "{}{}: t = {} to {}, in {:.3g} s\n", describe(options, start, counts), options.out.string(),
             start.time, times.back(), stopwatch.seconds());
}

}  // namespace phasecast::learn
