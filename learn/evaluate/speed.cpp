#include "learn/evaluate/speed.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/analysis/measures.hpp"
#include "core/stopwatch.hpp"
#include "learn/evaluate/resample.hpp"
#include "learn/evaluate/scores.hpp"
#include "learn/hybrid/hybrid.hpp"

namespace phasecast::learn {
namespace {

// A quick method is repeated, and keeps its least time.
constexpr int most_repeats = 5;
constexpr double enough_seconds = 0.5;

constexpr double coarse_tolerance = 1e-3;  // The grid's error is far greater.

struct Outcome {
  std::optional<Frame> frame;  ///< None if the method diverged.
  double seconds = HUGE_VAL;
};

Outcome timed(const std::function<Frame()>& method) {
  Outcome outcome;
  const Stopwatch all;
  for (int repeat = 0; repeat < most_repeats && all.seconds() < enough_seconds; ++repeat) {
    const Stopwatch one;
    try {
      outcome.frame = method();
    } catch (const Error& error) {
      if (error.code() != ExitCode::diverged) throw;
    }
    outcome.seconds = std::min(outcome.seconds, one.seconds());
  }
  return outcome;
}

Frame solve_coarsely(const Communicator& alone, const SimulationConfig& config, const Grid& coarse, const Frame& start,
                     double duration) {
  SimulationConfig cheap = with_tolerance(config, coarse_tolerance);
  cheap.grid = coarse;
  const std::vector<double> means = mean_composition(start);
  SolverRun solver(alone, cheap, make_valid(config.model, resample(start, config.grid, coarse), means));
  return make_valid(config.model, resample(solver.at(duration), coarse, config.grid), means);
}

}  // namespace

Json race(const TrajectoryEvaluator& job, const Shard& truth, std::size_t number, const Plan& plan) {
  const std::size_t from = plan.runs.front().known.back(), to = plan.runs.front().targets.front();
  const double duration = truth.times()[to] - truth.times()[from];
  const SimulationConfig& config = truth.config();
  const Frame start = truth.read(from);
  Scores scores(truth, number);
  const auto enter = [&](std::string_view name, double setting, const std::function<Frame()>& method) {
    const Outcome outcome = timed(method);
    scores.add_timed(from, to, fmt::format("{} {}", name, setting), outcome.frame, outcome.seconds);
    job.after_each_forecast();
  };
  const SpeedSettings& speed = job.evaluation.speed;
  for (const double leap : speed.leaps) {
    enter("model", leap,
          [&] { return Leaping(TimedLeaper(job.model, job.source, config), config, start, leap).at(duration); });
  }
  for (const double tolerance : speed.hybrid) {
    const HybridSettings settings{job.model.validity.longest, tolerance};
    enter("hybrid", tolerance,
          [&] { return Hybrid(job.alone, job.model, job.source, config, start, settings).at(duration); });
  }
  for (const double tolerance : speed.solver) {
    enter("solver", tolerance,
          [&] { return SolverRun(job.alone, with_tolerance(config, tolerance), start).at(duration); });
  }
  for (const double factor : speed.coarsen) {
    const std::optional<Grid> coarse = coarsened(config.grid, factor);
    if (coarse) enter("coarse", factor, [&] { return solve_coarsely(job.alone, config, *coarse, start, duration); });
  }
  scores.add_timed(from, to, "persistence", start, std::nullopt);
  return {{"rows", scores.rows()}, {"costs", Json::object()}};
}

}  // namespace phasecast::learn
