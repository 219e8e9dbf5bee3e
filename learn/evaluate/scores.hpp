#pragma once

#include <string>
#include <string_view>

#include "core/analysis/structure_factor.hpp"
#include "core/store/shard.hpp"
#include "learn/metrics.hpp"

namespace phasecast::learn {

/// Each method's forecast of one frame.
struct Forecasts {
  Prediction model, persistence, linear;
};

/// The rows of scores.csv for one trajectory.
class Scores {
 public:
  static constexpr std::string_view header = "trajectory,shard,time,lead,method,metric,value\n";

  Scores(const Shard& truth, std::size_t trajectory);

  /// Scores forecasts of the true frame `target` that knew no frame after `start`.
  void add(std::size_t start, std::size_t target, const Forecasts& forecasts);

  const std::string& rows() const { return rows_; }

 private:
  Metrics measures(const Frame& frame);

  Shard shard_;
  Spectrum spectrum_;
  std::string label_;
  std::string rows_;
};

/// A small table of each method's mean errors in a scores.csv.
std::string summarise_scores(const std::filesystem::path& file);

}  // namespace phasecast::learn
