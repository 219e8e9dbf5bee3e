#pragma once

#include "core/config/simulation.hpp"
#include "core/import/request.hpp"

namespace phasecast::importing {

/// A stored value is (the file's value - low) / span.
struct Rescaling {
  double low = 0, span = 1;

  bool operator==(const Rescaling&) const = default;
};

/// The sections `model`, `grid` and `output` of an import, in which nothing about the alloy has a default.
class Physics {
 public:
  /// Wells outside [0, 1], such as an order parameter's, are moved to 0 and 1, and the parameters with them.
  explicit Physics(const Request& request);

  const Model& model() const { return model_; }
  const Rescaling& rescaling() const { return rescaling_; }

  /// With the grid's `size`, as found in `source`. Its start and its schedule are the defaults.
  SimulationConfig config(const Sizes& size, const std::string& source) const;

 private:
  Setting settings_;
  Model model_;
  Rescaling rescaling_;
};

}  // namespace phasecast::importing
