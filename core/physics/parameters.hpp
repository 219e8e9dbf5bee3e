#pragma once

#include <string>
#include <vector>

namespace phasecast {

/// A model's number, under its dotted key within `model`, such as "chi.AB" or "wells.0".
struct Parameter {
  std::string key;
  double value;
};

using Parameters = std::vector<Parameter>;

}  // namespace phasecast
