#pragma once

#include <vector>

#include "core/config/setting.hpp"

namespace phasecast::campaign {

/// Reads a sweep's `sample`. Each row has a value for each key of its `over`, in order; equal rows come once.
std::vector<std::vector<Setting>> draw_samples(const Setting& sample);

}  // namespace phasecast::campaign
