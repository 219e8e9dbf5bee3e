#include "campaign/tools/summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <string>
#include <vector>

namespace phasecast {
namespace {

std::string shown(const Summary& value) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number_float()) return fmt::format("{:.7g}", value.get<double>());
  if (!value.is_structured()) return value.dump();
  std::vector<std::string> parts;
  for (const auto& [key, member] : value.items()) {
    const std::string text = fmt::format(fmt::runtime(member.is_object() ? "({})" : "{}"), shown(member));
    parts.push_back(value.is_object() ? fmt::format("{} {}", key, text) : text);
  }
  return fmt::format("{}", fmt::join(parts, value.is_object() ? ", " : " "));
}

void print_table(const Summary& rows) {
  if (rows.empty()) return;
  std::vector<std::string> lines(rows.size() + 1);
  for (const auto& [column, unused] : rows.front().items()) {
    std::vector<std::string> cells{column};
    for (const Summary& row : rows) cells.push_back(shown(row[column]));
    const std::size_t width = std::ranges::max(cells, {}, &std::string::size).size();
    for (std::size_t i = 0; i < lines.size(); ++i) lines[i] += fmt::format("{:<{}}  ", cells[i], width);
  }
  for (std::string& line : lines) line.erase(line.find_last_not_of(' ') + 1);
  fmt::print("\n{}\n", fmt::join(lines, "\n"));
}

}  // namespace

void print_summary(const Summary& summary) {
  for (const auto& [key, value] : summary.items()) {
    if (value.is_array()) {
      print_table(value);
    } else if (key == "configuration") {
      print_summary(value);
    } else {
      fmt::print("{:<14}{}\n", key, shown(value));
    }
  }
}

}  // namespace phasecast
