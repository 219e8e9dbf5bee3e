#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "learn/data/window_set.hpp"

namespace phasecast::learn {

/// The root of Danckwerts's intensity of segregation: 0 for a uniform alloy, and 1 for pure phases.
double separation(const Model& physics, const Frame& frame);

/// The largest difference between neighbouring cells of a 2D frame, across periodic edges too.
double steepness(const Grid& grid, const Frame& frame);

/// What a leap model has been trained for. Any 2D grid size and any boundaries are inside it: the network
/// sees a box with walls as a periodic one, mirrored.
struct Validity {
  struct Alloy {
    std::vector<double> means;  ///< One per field.
    double separation = 0;      ///< The least at any start.
  };

  Json physics;                         ///< Each distinct `physics_of`.
  std::vector<std::string> conditions;  ///< The parameters that may lie anywhere between their values there.
  std::vector<Alloy> alloys;            ///< With their relabellings, if it trained on those.
  double steepest = 0;                  ///< The most `steepness` at any trajectory's first or last start.
  double shortest = 0, longest = 0;     ///< Leaps.

  // Each gives the reason why its argument is outside, if it is.
  std::optional<std::string> against_physics(const SimulationConfig& config) const;
  std::optional<std::string> against_means(std::span<const double> means) const;

  /// Unlike the others, this may pass as the solver goes on. The frame's means must be inside.
  std::optional<std::string> against_state(const SimulationConfig& config, const Frame& frame) const;

  /// The first of all three.
  std::optional<std::string> against(const SimulationConfig& config, const Frame& frame) const;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Validity::Alloy, means, separation)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Validity, physics, conditions, alloys, steepest, shortest, longest)

/// From a leap network's training windows. It reads two frames of each shard.
/// A fine-tuned model forgets, so nothing is kept of the model that it started from.
Validity gather_validity(const WindowSet& train);

}  // namespace phasecast::learn
