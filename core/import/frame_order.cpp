#include "core/import/frame_order.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <optional>

#include "core/error.hpp"

namespace phasecast::importing {
namespace {

namespace fs = std::filesystem;

using Numbered = std::map<double, fs::path>;

constexpr double most_uneven = 1.5;  // The widest step between files' numbers over the narrowest.
constexpr const char* digits = "0123456789";

/// By the number that starts at this place in each name. Nothing unless all have a different one.
Numbered by_number_at(const std::vector<fs::path>& files, std::size_t start) {
  Numbered numbered;
  for (const fs::path& file : files) {
    const std::string tail = file.filename().string().substr(start);
    double number = 0;
    if (tail.find_first_of(digits) != 0) return {};
    std::from_chars(tail.data(), tail.data() + tail.size(), number);
    if (!numbered.emplace(number, file).second) return {};
  }
  return numbered;
}

/// The two files on either side of the first step that is too wide.
std::optional<std::string> find_gap(const Numbered& numbered) {
  double narrowest = HUGE_VAL;
  for (auto one = numbered.begin(), next = std::next(one); next != numbered.end(); one = next++) {
    narrowest = std::min(narrowest, next->first - one->first);
  }
  for (auto one = numbered.begin(), next = std::next(one); next != numbered.end(); one = next++) {
    if (next->first - one->first > most_uneven * narrowest)
      return one->second.string() + " and " + next->second.string();
  }
  return std::nullopt;
}

std::vector<fs::path> files_of(const Numbered& numbered) {
  std::vector<fs::path> files;
  files.reserve(numbered.size());
  for (const auto& entry : numbered) files.push_back(entry.second);
  return files;
}

// "c3.250" may be the time 3.25, or step 250 of case 3. Even steps decide; failing that, the two orders must agree.
Numbered by_number(const std::vector<fs::path>& files) {
  std::string prefix = files.front().filename();
  for (const fs::path& file : files) {
    const std::string name = file.filename();
    prefix.erase(std::ranges::mismatch(prefix, name).in1, prefix.end());
  }
  const std::size_t first_digit = prefix.find_first_of(digits, prefix.find_last_not_of("0123456789.") + 1);
  Numbered decimal = by_number_at(files, std::min(first_digit, prefix.size()));
  Numbered whole = by_number_at(files, prefix.find_last_not_of(digits) + 1);
  if (decimal.empty() || whole.empty()) return decimal.empty() ? whole : decimal;
  const bool even_decimals = !find_gap(decimal);
  if (even_decimals != !find_gap(whole)) return even_decimals ? decimal : whole;
  if (files_of(decimal) == files_of(whole)) return decimal;
  throw InputError(
      fmt::format("{} and the files beside it have one order if their numbers are decimals, and another if "
                  "the dot only parts two numbers. Give all the numbers as many digits",
                  files.front().string()));
}

}  // namespace

std::vector<fs::path> in_frame_order(const std::vector<fs::path>& files, bool even_steps) {
  const Numbered numbered = by_number(files);
  if (numbered.empty()) {
    throw InputError(
        fmt::format("{} and the files beside it do not each have a different number where their names "
                    "part, so their order is unknown. Give each trajectory a folder of its own",
                    files.front().string()));
  }
  if (const auto gap = find_gap(numbered); gap && even_steps) {
    throw InputError(
        fmt::format("a frame seems to be missing between {}; if the steps are uneven, give --times", *gap));
  }
  return files_of(numbered);
}

}  // namespace phasecast::importing
