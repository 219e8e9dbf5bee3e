#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <string_view>

namespace phasecast {

/// Reports a job's progress on standard error: a bar with the time left on a terminal, and ever
/// sparser plain lines in a log. A job that ends quickly prints nothing. Use it on one rank and thread.
class Progress {
 public:
  /// `done` is what an earlier run had finished; it does not count towards the rate.
  Progress(std::string label, double total, double done = 0);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  /// Whether `update` would print now: ask before composing a costly note.
  bool due() const { return Clock::now() >= next_; }

  /// Costs one reading of the clock unless it is due.
  void update(double done, std::string_view note = {});

  /// Prints a line that stays, above the bar.
  void message(std::string_view line);

 private:
  using Clock = std::chrono::steady_clock;
  struct Bar;

  std::string label_;
  double total_;
  double done_at_start_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_;
  std::unique_ptr<Bar> bar_;  ///< Only on a terminal.
};

/// "42 s", "3 min 05 s" or "2 h 10 min".
std::string format_duration(double seconds);

}  // namespace phasecast
