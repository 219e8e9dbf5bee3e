#include "campaign/results/statistics.hpp"

#include <cmath>
#include <numeric>

namespace phasecast::campaign {
namespace {

using ValuesOfSeed = std::map<std::int64_t, std::vector<double>>;

Spread over_seeds(const ValuesOfSeed& of_seed, double Spread::* statistic) {
  std::vector<double> values;
  for (const auto& [seed, own] : of_seed) values.push_back(Spread::of(own).*statistic);
  return Spread::of(values);
}

std::vector<Score> scores_of(const Results& results, const Quantity& quantity) {
  std::vector<Score> scores;
  for (const Case* test : quantity.cases) {
    std::ranges::copy_if(results.scores(*test), std::back_inserter(scores), [&](const Score& score) {
      return score.predictor == quantity.predictor && score.metric == quantity.metric &&
             (!quantity.time || same_time(score.time, *quantity.time)) &&
             (!quantity.setting || score.setting == quantity.setting);
    });
  }
  return scores;
}

// A mean of skills would be ruled by the frames that hardly change, so skill is that of the mean errors.
Spread skill_of(const Spread& error, double persistence) {
  return {1 - error.mean / persistence, error.deviation / persistence, 1 - error.high / persistence,
          1 - error.low / persistence, error.seeds};
}

Quantity squared_error(Quantity quantity) {
  quantity.metric = Metric::mse;
  return quantity;
}

}  // namespace

Spread Spread::of(const std::vector<double>& values) {
  const int count = static_cast<int>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  if (std::isnan(mean)) return {mean, mean, mean, mean, count};
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return {mean, count > 1 ? std::sqrt(squares / (count - 1)) : 0, std::ranges::min(values), std::ranges::max(values),
          count};
}

std::map<double, Spread> curve(const Results& results, const Quantity& quantity) {
  if (quantity.metric == Metric::skill) {
    auto skills = curve(results, squared_error(quantity));
    auto persistence = curve(results, about(Predictor::persistence, squared_error(quantity)));
    for (auto& [time, spread] : skills) spread = skill_of(spread, persistence[time].mean);
    return skills;
  }
  std::map<double, ValuesOfSeed> at_time;
  for (const Score& score : scores_of(results, quantity)) at_time[score.time][score.seed].push_back(score.value);
  std::map<double, Spread> spreads;
  for (const auto& [time, of_seed] : at_time) spreads[time] = over_seeds(of_seed, &Spread::mean);
  return spreads;
}

std::optional<Spread> summary(const Results& results, const Quantity& quantity) {
  if (quantity.metric == Metric::skill) {
    const auto error = summary(results, squared_error(quantity));
    const auto persistence = summary(results, about(Predictor::persistence, squared_error(quantity)));
    return error && persistence ? std::optional(skill_of(*error, persistence->mean)) : std::nullopt;
  }
  ValuesOfSeed of_seed;
  for (const Score& score : scores_of(results, quantity)) of_seed[score.seed].push_back(score.value);
  if (of_seed.empty()) return std::nullopt;
  return over_seeds(of_seed, quantity.peak ? &Spread::high : &Spread::mean);
}

Verdict judge_rising(const std::vector<Spread>& values) {
  Verdict worst = Verdict::holds;
  for (std::size_t i = 0; i < values.size(); ++i) {
    for (std::size_t j = i + 1; j < values.size(); ++j) {
      const Spread &lower = values[i], &higher = values[j];
      worst = std::max(worst, lower.high < higher.low    ? Verdict::holds
                              : lower.mean < higher.mean ? Verdict::holds_on_average
                              : lower.low < higher.high  ? Verdict::fails_on_average
                                                         : Verdict::fails);
    }
  }
  return worst;
}

Verdict judge(const Results& results, const Claim& claim) {
  std::vector<Spread> values;
  if (claim.above) values.push_back(Spread::of({*claim.above}));
  for (const Quantity& quantity : claim.quantities) {
    const std::optional<Spread> value = summary(results, quantity);
    const bool complete =
        std::ranges::all_of(quantity.cases, [&](const Case* test) { return results.complete(*test); });
    if (!value || !complete) return Verdict::not_measured;
    values.push_back(*value);
  }
  if (claim.below) values.push_back(Spread::of({*claim.below}));
  return judge_rising(values);
}

Quantity about(Predictor baseline, Quantity quantity) {
  quantity.predictor = baseline;
  quantity.setting.reset();
  return quantity;
}

Claim about(Predictor baseline, Claim claim) {
  for (Quantity& quantity : claim.quantities) quantity = about(baseline, quantity);
  return claim;
}

}  // namespace phasecast::campaign
