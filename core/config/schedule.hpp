#pragma once

#include <vector>

#include "core/config/setting.hpp"
#include "core/json.hpp"

namespace phasecast {

/// When a simulation starts, ends and saves frames.
struct Schedule {
  static constexpr double most_frames = 1e6;

  double start = 0;
  double end = 5000;
  double save_from = 0;
  // Exactly one of these three is set.
  double save_every = 10;
  double save_per_decade = 0;
  std::vector<double> save_at;

  /// The frames' times, rising. The last is always `end`; a later end leaves the others as they are.
  std::vector<double> times() const;
};

/// Whether two times differ only by rounding.
bool same_time(double a, double b);

/// Whether `time` precedes `limit`, which may be infinite, by more than rounding.
bool earlier(double time, double limit);

/// Reads the schedule's keys of the `time` section.
Schedule read_schedule(const Setting& section, double default_start);

Json resolved(const Schedule& schedule);

}  // namespace phasecast
