#pragma once

#include <memory>
#include <span>

#include "core/geometry.hpp"
#include "core/physics/model.hpp"
#include "learn/models/arrays.hpp"
#include "learn/settings.hpp"

namespace phasecast::learn {

/// Forecasts with a leap network on one thread, without LibTorch. It does not check what the network was trained for.
class Leaper {
 public:
  /// Throws an InputError unless `weights` are exactly those that the settings call for.
  Leaper(const NetworkSettings& network, const Arrays& weights, const Model& physics, const Grid& grid);

  /// The frame `duration` later. It has these `means`, one per field, and valid fractions.
  /// A result that is not finite gives ExitCode::diverged.
  Frame leap(const Frame& from, double duration, std::span<const double> means) const;

 private:
  struct Parts;
  std::shared_ptr<const Parts> parts_;
};

}  // namespace phasecast::learn
