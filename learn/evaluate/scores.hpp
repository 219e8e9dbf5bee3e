#pragma once

#include <string>
#include <string_view>

#include "core/analysis/structure_factor.hpp"
#include "core/store/shard.hpp"
#include "learn/evaluate/rollout.hpp"

namespace phasecast::learn {

/// The rows of scores.csv for one trajectory.
class Scores {
 public:
  static constexpr std::string_view header = "trajectory,shard,time,lead,method,metric,value\n";

  Scores(const Shard& truth, std::size_t trajectory, double interval);

  /// Gives the last two true frames that the coming forecasts may know, and the time of the later.
  void start(Frame previous, Frame latest, double time);

  /// Scores a forecast of the true frame `target`, beside the trivial forecasts.
  void add(std::size_t target, const Prediction& forecast);

  const std::string& rows() const { return rows_; }

 private:
  void add_row(std::string_view method, std::string_view metric, double value);
  void add_measures(std::string_view method, const Frame& frame);
  void add_errors(std::string_view method, const Prediction& forecast, const Prediction& truth);

  Shard shard_;
  Spectrum spectrum_;
  std::string label_;
  double interval_;
  Frame previous_;
  Prediction latest_;
  double start_time_ = 0;
  double time_ = 0;
  std::string rows_;
};

/// A small table of each method's mean errors in a scores.csv.
std::string summarise_scores(const std::filesystem::path& file);

}  // namespace phasecast::learn
