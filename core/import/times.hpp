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

/// The times of the `frames` frames that start in `file`.
Times read_times(const Request& request, const std::filesystem::path& file, Index frames);

}  // namespace phasecast::importing
