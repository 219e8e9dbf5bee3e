#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <string>
#include <thread>

namespace phasecast {

/// Ends the process if a guarded call does not return. A failure on one rank can leave all
/// of them waiting inside MPI or NCCL, where no exception can reach.
class Watchdog {
 public:
  /// `activity` completes "stuck while ...". Time that the process spends suspended does not count.
  Watchdog(std::string activity, std::chrono::milliseconds patience);

  void guard(const std::function<void()>& call);

  /// From within a guarded call: it is getting on, so its time starts again.
  void renew() { ticks_ = 0; }

 private:
  void watch(const std::stop_token& stop);

  std::string activity_;
  std::chrono::milliseconds patience_;
  std::atomic<bool> armed_ = false;
  std::atomic<int> ticks_ = 0;
  std::jthread thread_;
};

}  // namespace phasecast
