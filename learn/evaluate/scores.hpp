#pragma once

#include <optional>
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

  /// Scores one method of a speed evaluation. With no forecast, its errors are not numbers.
  void add_timed(std::size_t start, std::size_t target, std::string_view method, const std::optional<Frame>& forecast,
                 std::optional<double> seconds);

  const std::string& rows() const { return rows_; }

 private:
  Metrics measures(const Frame& frame);
  void add_rows(std::size_t start, std::size_t target, std::string_view method, const Metrics& metrics);

  Shard shard_;
  Spectrum spectrum_;
  std::string label_;
  std::string rows_;
};

/// A small table of each method's means in a scores.csv.
std::string summarise_scores(const std::filesystem::path& file, const std::vector<std::string>& metrics);

}  // namespace phasecast::learn
