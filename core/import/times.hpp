#pragma once

#include <filesystem>
#include <vector>

#include "core/config/schedule.hpp"
#include "core/import/request.hpp"

namespace phasecast::importing {

struct Times {
  std::vector<double> values;
  Schedule schedule;
  double largest_shift = 0;  ///< By which a time was moved, to take rounding errors out of even steps.
};

/// The times of a trajectory, which is in one file or has one for each frame.
Times read_times(const Request& request, const std::vector<std::filesystem::path>& files, Index frames);

}  // namespace phasecast::importing
