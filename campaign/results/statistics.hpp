#pragma once

#include <map>
#include <optional>
#include <vector>

#include "campaign/plan/claims.hpp"
#include "campaign/results/results.hpp"

namespace phasecast::campaign {

/// Of one value for each seed. If any is not a number, none of these is.
struct Spread {
  double mean = 0;
  double deviation = 0;  ///< The sample standard deviation; 0 for one seed.
  double low = 0;
  double high = 0;
  int seeds = 0;

  static Spread of(const std::vector<double>& values);
};

/// At each time: each seed's mean over the quantity's cases and trajectories.
std::map<double, Spread> curve(const Results& results, const Quantity& quantity);

/// Each seed's mean, or its largest single score, over times too. Nothing if nothing has been measured.
std::optional<Spread> summary(const Results& results, const Quantity& quantity);

/// "On average" means that the ranges over seeds overlap.
enum class Verdict { holds, holds_on_average, fails_on_average, fails, not_measured };
inline const std::vector<std::string_view> verdict_names{"holds", "holds on average", "fails on average", "fails",
                                                         "not measured"};

/// Whether these values rise strictly.
Verdict judge_rising(const std::vector<Spread>& values);

/// A claim is judged only on complete results.
Verdict judge(const Results& results, const Claim& claim);

/// The same quantity or claim, about a baseline in place of the models.
Quantity about(Predictor baseline, Quantity quantity);
Claim about(Predictor baseline, Claim claim);

}  // namespace phasecast::campaign
