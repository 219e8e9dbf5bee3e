#include "learn/evaluate/trajectory.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/analysis/measures.hpp"
#include "core/store/write_shard.hpp"
#include "learn/evaluate/scores.hpp"

namespace phasecast::learn {
namespace {

Json score(const TrajectoryEvaluator& job, const Shard& truth, std::size_t number, const Plan& plan,
           const FrameSink& keep) {
  Scores scores(truth, number, job.model.network.interval);
  Rollout rollout(job.forecaster, job.model.encoding, job.model.network.input_frames);
  Json costs;
  for (const Run& run : plan.runs) {
    Frame previous, latest;
    for (const std::size_t frame : run.known) {
      previous = std::exchange(latest, truth.read(frame));
      rollout.push(latest);
    }
    const double start_time = truth.times()[run.known.back()];
    scores.start(std::move(previous), latest, start_time);
    for (const std::size_t target : run.targets) {
      const Prediction forecast = rollout.step();
      scores.add(target, forecast);
      if (std::ranges::binary_search(plan.kept, target)) keep(truth.times()[target], forecast.frame.values);
      job.after_each_forecast();
    }
  }
  costs["network_frames"] = rollout.steps();
  costs["network_seconds"] = rollout.seconds();
  return {{"rows", scores.rows()}, {"costs", costs}};
}

}  // namespace

Json TrajectoryEvaluator::operator()(const Shard& truth, std::size_t number) const {
  const Plan plan = plan_evaluation(truth, model.network, evaluation);
  if (plan.kept.empty()) return score(*this, truth, number, plan, {});

  const auto write = [&](const std::filesystem::path& file, bool projected, const auto& produce) {
    const Json origin{{"kind", "forecast"},
                      {"model", model_digest(model)},
                      {"evaluation", resolved(evaluation)},
                      {"projected", projected}};
    std::filesystem::remove(file);  // From a run that ended before it had recorded this trajectory's scores.
    write_shard(alone, file, truth.config(), origin, plan.kept.size(), [&](const FrameSink& sink) {
      produce(sink);
      return Json::object();
    });
  };
  Json result;
  const std::filesystem::path as_scored = frames_folder / fmt::format("{}.h5", number);
  write(as_scored, false, [&](const FrameSink& sink) { result = score(*this, truth, number, plan, sink); });
  write(frames_folder / fmt::format("{}.projected.h5", number), true, [&](const FrameSink& sink) {
    const std::vector<double> means = mean_composition(truth.read(plan.runs.front().known.back()));
    const Shard forecasts(as_scored);
    for (std::size_t frame = 0; frame < forecasts.frames(); ++frame) {
      sink(forecasts.times()[frame], make_valid(truth.config().model, forecasts.read(frame), means).values);
    }
  });
  return result;
}

}  // namespace phasecast::learn
