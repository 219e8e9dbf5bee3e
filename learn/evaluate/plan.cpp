#include "learn/evaluate/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/store/data_set.hpp"

namespace phasecast::learn {
namespace {

/// The stored frames at first, first + every, and so on up to `last`.
Window frames_between(const Shard& shard, double first, double last, double every) {
  Window frames;
  while (true) {
    const double time = first + every * static_cast<double>(frames.size());
    if (time > last && !same_time(time, last)) return frames;
    frames.push_back(shard.frame_at(time));
    if (frames.size() > shard.frames()) {
      throw InputError(fmt::format("{}: has no frames {} apart", shard.path().string(), every));
    }
  }
}

/// A leap may be longer than all that was stored before it. Extrapolation then takes the frame before the start.
Window known_frames(const Shard& shard, double time, const NetworkSettings& network) {
  if (network.kind == Kind::recurrent)
    return frames_up_to(shard, time, network.interval, std::max(2, network.input_frames));
  const std::size_t start = shard.frame_at(time);
  if (start == 0) {
    throw InputError(
        fmt::format("{}: has no frame before t = {} for linear extrapolation", shard.path().string(), time));
  }
  const std::vector<double>& times = shard.times();
  const auto previous =
      std::ranges::partition_point(times, [&](double stored) { return earlier(stored + network.interval, time); });
  const bool is_stored = previous != times.end() && same_time(*previous + network.interval, time);
  return {is_stored ? previous - times.begin() : start - 1, start};
}

double earliest_start(const Shard& shard, const NetworkSettings& network) {
  if (network.kind == Kind::leap) return shard.times()[std::min<std::size_t>(1, shard.frames() - 1)];
  return shard.times().front() + (std::max(2, network.input_frames) - 1) * network.interval;
}

Plan plan_race(const Shard& shard, double from, double to) {
  if (!earlier(from, to)) {
    throw InputError(fmt::format("{}: no forecast fits between t = {} and {} (evaluation.from and to)",
                                 shard.path().string(), from, to));
  }
  return {.runs = {{{shard.frame_at(from)}, {shard.frame_at(to)}}}, .kept = {}};
}

}  // namespace

std::size_t Plan::forecasts() const {
  std::size_t count = 0;
  for (const Run& run : runs) count += run.targets.size();
  return count;
}

Window Plan::frames() const {
  std::set<std::size_t> all;
  for (const Run& run : runs) {
    all.insert(run.known.begin(), run.known.end());
    all.insert(run.targets.begin(), run.targets.end());
  }
  return {all.begin(), all.end()};
}

Window frames_up_to(const Shard& shard, double time, double interval, int count) {
  try {
    Window frames;
    for (int back = count - 1; back >= 0; --back) frames.push_back(shard.frame_at(time - back * interval));
    return frames;
  } catch (const InputError& error) {
    if (count == 1) throw;
    throw InputError(
        fmt::format("{} ({} frames are needed, {} apart and ending at t = {})", error.what(), count, interval, time));
  }
}

Plan plan_evaluation(const Shard& shard, const NetworkSettings& network, const EvaluationSettings& evaluation) {
  require_frames(shard);
  const double interval = network.interval;
  const double from = evaluation.from.value_or(earliest_start(shard, network));
  const double to = evaluation.steps ? from + static_cast<double>(*evaluation.steps) * interval
                                     : evaluation.to.value_or(shard.times().back());
  if (evaluation.kind == Protocol::speed) return plan_race(shard, from, to);
  const Window scored = frames_between(shard, from + interval, to, evaluation.every.value_or(interval));
  if (scored.empty()) {
    throw InputError(fmt::format("{}: no forecast of {} fits between t = {} and {} (evaluation.from and to)",
                                 shard.path().string(), interval, from, to));
  }

  Plan plan;
  std::set<std::size_t> targets(scored.begin(), scored.end());
  for (const double time : evaluation.keep) {
    plan.kept.push_back(shard.frame_at(time));
    if (targets.insert(plan.kept.back()).second && evaluation.kind != Protocol::one_step) {
      throw InputError(fmt::format("evaluation.keep: t = {} is not forecast; the forecasts are {} apart, from {} to {}",
                                   time, interval, from + interval, shard.times()[scored.back()]));
    }
  }
  if (evaluation.keep_all) plan.kept = scored;
  if (evaluation.kind != Protocol::one_step) {
    plan.runs.push_back({known_frames(shard, from, network), scored});
    return plan;
  }
  for (const std::size_t target : targets) {
    plan.runs.push_back({known_frames(shard, shard.times()[target] - interval, network), {target}});
  }
  return plan;
}

}  // namespace phasecast::learn
