#pragma once

#include <optional>

#include "core/watchdog.hpp"
#include "learn/train/device.hpp"

namespace phasecast::learn {

inline constexpr double default_timeout_seconds = 1800;

/// The ranks of one training, connected through their devices. Making and destroying it are collective.
class Team {
 public:
  Team(const Communicator& world, const Device& device, double timeout_seconds = default_timeout_seconds);

  const Communicator& world() const { return world_; }
  const Device& device() const { return device_; }
  Reducer& reducer() const { return *reducer_; }

  /// Runs work in which the ranks wait for each other. It ends the whole job if one of several ranks fails alone, or if
  /// the time-out passes without a call of `progressed`: in the middle of an exchange nothing can be agreed.
  void guard(const Work& work);
  void progressed();

 private:
  const Communicator& world_;
  const Device& device_;
  std::optional<Watchdog> watchdog_;  ///< Only on several ranks.
  std::unique_ptr<Reducer> reducer_;
};

}  // namespace phasecast::learn
