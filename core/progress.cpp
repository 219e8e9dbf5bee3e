#include "core/progress.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <clocale>
#include <cmath>
#include <indicators/progress_bar.hpp>
#include <iostream>
#include <sstream>

namespace phasecast {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t bar_width = 24;
constexpr std::string_view erase_line = "\r\033[K";

// `indicators` asks standard output, which may be a pipe.
std::size_t terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

struct Progress::Bar {
  std::ostringstream line;
  indicators::ProgressBar bar{indicators::option::BarWidth{bar_width}, indicators::option::Stream{line}};

  void draw(const std::string& label, double fraction, const std::string& status) {
    line.str("");
    bar.set_option(indicators::option::PrefixText{label + " "});
    bar.set_option(indicators::option::PostfixText{status});
    bar.set_progress(std::min<std::size_t>(static_cast<std::size_t>(100 * fraction), 99));  // 100 would end the line.
    std::setlocale(LC_NUMERIC, "C");                // `indicators` switches to the user's locale and stays there.
    const std::string text = line.str().substr(1);  // It begins with a carriage return, and may end with one.
    std::cerr << erase_line << text.substr(0, std::min(text.find('\r'), terminal_columns() - 1)) << std::flush;
  }
};

Progress::Progress(std::string label, double total, double done)
    : label_(std::move(label)), total_(total), done_at_start_(done) {
  if (isatty(STDERR_FILENO) != 0) bar_ = std::make_unique<Bar>();
  next_ = start_ + (bar_ ? 300ms : 5s);
}

Progress::~Progress() {
  if (bar_) std::cerr << erase_line << std::flush;
}

void Progress::update(double done, std::string_view note) {
  if (!due()) return;
  const Clock::duration elapsed = Clock::now() - start_;
  next_ = start_ + elapsed + (bar_ ? 100ms : std::clamp<Clock::duration>(elapsed / 2, 10s, 5min));
  const double fraction = total_ > 0 ? std::clamp(done / total_, 0.0, 1.0) : 1;
  std::string status = fmt::format("{:.0f}%", std::floor(100 * fraction));
  if (done > done_at_start_) {
    const double left = std::chrono::duration<double>(elapsed).count() * (total_ - done) / (done - done_at_start_);
    status += fmt::format(", {} left", format_duration(left));
  }
  if (!note.empty()) status += fmt::format(", {}", note);
  if (bar_) {
    bar_->draw(label_, fraction, status);
  } else {
    fmt::print(stderr, "{}: {}\n", label_, status);
  }
}

void Progress::message(std::string_view line) {
  fmt::print(stderr, "{}{}\n", bar_ ? erase_line : "", line);
  if (bar_) next_ = Clock::now();
}

std::string format_duration(double seconds) {
  const long long whole = std::llround(std::clamp(seconds, 0.0, 1e15));
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

}  // namespace phasecast
