#include "core/watchdog.hpp"

#include <fmt/core.h>

#include <condition_variable>
#include <cstdlib>
#include <mutex>

#include "core/error.hpp"
#include "core/progress.hpp"

namespace phasecast {

Watchdog::Watchdog(std::string activity, std::chrono::milliseconds patience)
    : activity_(std::move(activity)),
      patience_(patience),
      thread_([this](const std::stop_token& stop) { watch(stop); }) {}

void Watchdog::guard(const std::function<void()>& call) {
  ticks_ = 0;
  armed_ = true;
  try {
    call();
  } catch (...) {
    armed_ = false;
    throw;
  }
  armed_ = false;
}

void Watchdog::watch(const std::stop_token& stop) {
  constexpr int most_ticks = 20;
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any sleep;
  while (!sleep.wait_for(lock, stop, patience_ / most_ticks, [&] { return stop.stop_requested(); })) {
    if (!armed_ || ++ticks_ <= most_ticks) continue;
    const std::string waited = format_duration(std::chrono::duration<double>(patience_).count());
    std::_Exit(report(Error(fmt::format("stuck for {} while {}", waited, activity_))));
  }
}

}  // namespace phasecast
