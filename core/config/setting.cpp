#include "core/config/setting.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <numeric>
#include <optional>

#include "core/error.hpp"

namespace phasecast {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const bool same = std::tolower(letter) == std::tolower(static_cast<unsigned char>(b[j]));
      diagonal = std::exchange(row[j + 1], std::min({row[j] + 1, row[j + 1] + 1, diagonal + (same ? 0 : 1)}));
    }
  }
  return row.back();
}

template <class T>
std::optional<T> parse(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  T value{};
  const auto [end, error] = std::from_chars(std::to_address(text.begin()), std::to_address(text.end()), value);
  return error == std::errc() && end == std::to_address(text.end()) ? std::optional(value) : std::nullopt;
}

}  // namespace

std::string suggest(std::string_view word, const std::vector<std::string_view>& names) {
  if (names.empty()) return "";
  const auto distance = [&](std::string_view name) { return edit_distance(word, name); };
  const std::string_view nearest = std::ranges::min(names, {}, distance);
  const bool close = distance(nearest) < word.size() && distance(nearest) <= std::max<std::size_t>(2, word.size() / 2);
  return fmt::format("{} Accepted: {}", close ? fmt::format("; did you mean '{}'?", nearest) : ".",
                     fmt::join(names, ", "));
}

std::vector<Setting> one_or_many(const Setting& setting) {
  return setting.is_list() || !setting.present() ? setting.items() : std::vector{setting};
}

Setting::Setting() : node_(std::make_shared<const Node>()) {}

Setting::Setting(NodePointer node, std::string key) : node_(std::move(node)), key_(std::move(key)) {}

void Setting::fail(const std::string& cause) const {
  std::string place = node_->origin ? node_->origin->source : "";
  if (node_->line > 0) place += fmt::format(":{}", node_->line);
  if (!place.empty()) place += ": ";
  throw InputError(fmt::format("{}{}{}{}", place, key_, key_.empty() ? "" : ": ", cause));
}

Setting Setting::child(const NodePointer& node, std::string_view name) const {
  return Setting(node, fmt::format("{}{}{}", key_, key_.empty() ? "" : ".", name));
}

void Setting::expect(Kind kind, std::string_view wanted) const {
  if (node_->kind == kind) return;
  if (!present()) fail(fmt::format("is missing; expected {}", wanted));
  const std::string found = is_list() ? "a list" : is_map() ? "a map" : fmt::format("'{}'", node_->text);
  fail(fmt::format("expected {}, found {}", wanted, found));
}

Setting Setting::operator[](std::string_view name) const {
  if (present()) expect(Kind::map, "a map of keys and values");
  for (const auto& [member, node] : node_->children) {
    if (member == name) return child(node, name);
  }
  return child(std::make_shared<const Node>(Node{.origin = node_->origin, .line = node_->line}), name);
}

void Setting::allow(const std::vector<std::string_view>& names) const {
  for (const auto& [name, value] : members()) {
    if (std::ranges::find(names, name) == names.end()) value.fail("unknown key" + suggest(name, names));
  }
}

std::vector<std::pair<std::string, Setting>> Setting::members() const {
  if (present()) expect(Kind::map, "a map of keys and values");
  std::vector<std::pair<std::string, Setting>> result;
  result.reserve(node_->children.size());
  for (const auto& [name, node] : node_->children) result.emplace_back(name, child(node, name));
  return result;
}

std::vector<Setting> Setting::items() const {
  if (present()) expect(Kind::list, "a list");
  std::vector<Setting> result;
  result.reserve(node_->children.size());
  for (const auto& item : node_->children) result.push_back(child(item.second, std::to_string(result.size())));
  return result;
}

void Setting::check_range(double value, Range range) const {
  if (value < range.lowest || (range.excludes_lowest && value == range.lowest)) {
    fail(fmt::format("must be {} {}, found {}", range.excludes_lowest ? "above" : "at least", range.lowest,
                     node_->text));
  }
  if (value > range.highest) fail(fmt::format("must be at most {}, found {}", range.highest, node_->text));
}

double Setting::number(Range range) const {
  expect(Kind::scalar, "a number");
  const double value = parse<double>(node_->text).value_or(NAN);
  if (!std::isfinite(value)) fail(fmt::format("expected a number, found '{}'", node_->text));
  check_range(value, range);
  return value;
}

std::int64_t Setting::integer(Range range) const {
  expect(Kind::scalar, "a whole number");
  // Forms such as 1e3 and 128.0 count while a double holds them exactly.
  const double real = parse<double>(node_->text).value_or(NAN);
  const auto whole = parse<std::int64_t>(node_->text);
  if (!whole && (real != std::trunc(real) || std::abs(real) > 0x1p53)) {
    fail(fmt::format("expected a whole number, found '{}'", node_->text));
  }
  check_range(real, range);
  return whole ? *whole : static_cast<std::int64_t>(real);
}

bool Setting::flag() const {
  expect(Kind::scalar, "true or false");
  const auto is = [&](std::string_view word) { return edit_distance(node_->text, word) == 0; };
  if (is("true") || is("yes") || is("on")) return true;
  if (is("false") || is("no") || is("off")) return false;
  fail(fmt::format("expected true or false, found '{}'", node_->text));
}

std::string Setting::text() const {
  expect(Kind::scalar, "text");
  return node_->text;
}

std::string Setting::choice(const std::vector<std::string_view>& names) const {
  expect(Kind::scalar, fmt::format("one of {}", fmt::join(names, ", ")));
  if (std::ranges::find(names, node_->text) == names.end()) {
    fail(fmt::format("unknown value '{}'{}", node_->text, suggest(node_->text, names)));
  }
  return node_->text;
}

std::filesystem::path Setting::path() const {
  expect(Kind::scalar, "a path");
  if (node_->text.empty()) fail("expected a path, found nothing");
  const char* home = std::getenv("HOME");
  const std::string text =
      node_->text.starts_with("~/") && home != nullptr ? home + node_->text.substr(1) : node_->text;
  return std::filesystem::absolute(node_->origin->folder / text).lexically_normal();
}

Setting Setting::with(std::string_view dotted_key, const Setting& value) const {
  const std::size_t dot = dotted_key.find('.');
  const std::string_view name = dotted_key.substr(0, dot);
  if (name.empty()) value.fail("the key has an empty part");
  const auto replace = [&](const Setting& old) {
    return dot == std::string_view::npos ? value.node_ : old.with(dotted_key.substr(dot + 1), value).node_;
  };
  Node copy = *node_;
  if (is_list()) {
    const std::size_t index = parse<std::size_t>(name).value_or(copy.children.size());
    if (index >= copy.children.size()) fail(fmt::format("is a list of {} and has no item '{}'", items().size(), name));
    copy.children[index].second = replace(child(copy.children[index].second, name));
  } else {
    const NodePointer member = replace((*this)[name]);
    if (!present()) copy = {.kind = Kind::map, .origin = value.node_->origin, .line = value.node_->line};
    const auto found = std::ranges::find(copy.children, name, &std::pair<std::string, NodePointer>::first);
    if (found == copy.children.end()) {
      copy.children.emplace_back(name, member);
    } else {
      found->second = member;
    }
  }
  return Setting(std::make_shared<const Node>(std::move(copy)), key_);
}

}  // namespace phasecast
