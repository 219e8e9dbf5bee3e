#include "campaign/plan/tag.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

namespace phasecast::campaign {
namespace {

constexpr std::size_t longest_name = 64;

std::set<std::string> wanted_values(const Setting& wanted, const std::set<std::string_view>& swept) {
  if (swept.contains(canonical(wanted))) return {canonical(wanted)};
  std::set<std::string> values;
  for (const Setting& item : one_or_many(wanted)) values.insert(canonical(item));
  if (values.empty() || !std::ranges::all_of(values, [&](const std::string& value) { return swept.contains(value); })) {
    wanted.fail(fmt::format("{} is not among the swept values: {}", canonical(wanted), fmt::join(swept, ", ")));
  }
  return values;
}

std::vector<const Tag*> entry_named(const std::vector<const Tag*>& tags, const Setting& name) {
  const std::string wanted = name.text();
  std::vector<const Tag*> entry;
  std::vector<std::string_view> names;
  for (const Tag* tag : tags) {
    if (tag->name == wanted) entry.push_back(tag);
    if (names.empty() || names.back() != tag->name) names.push_back(tag->name);
  }
  if (entry.empty()) name.fail(fmt::format("'{}' is not defined{}", wanted, suggest(wanted, names)));
  return entry;
}

}  // namespace

std::string Tag::description() const {
  std::string text = label;
  for (const Choice& choice : choices) text += ", " + choice.label;
  return text;
}

std::string Tag::settings() const {
  std::string text;
  for (const Choice& choice : choices)
    text += fmt::format("{}{}={}", text.empty() ? "" : "; ", choice.key, choice.value);
  return text;
}

std::vector<std::pair<std::string, Setting>> named_entries(const Setting& section) {
  const auto plain = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_' || letter == '-'; };
  std::vector<std::pair<std::string, Setting>> entries = section.members();
  for (const auto& [name, entry] : entries) {
    if (name.empty() || name.size() > longest_name || name.front() == '-' || !std::ranges::all_of(name, plain)) {
      entry.fail(fmt::format("a name is 1 to {} letters, digits, '_' or, after the first, '-'", longest_name));
    }
  }
  return entries;
}

std::vector<bool> matches(const std::vector<const Tag*>& tags, const Setting& filter) {
  std::vector<std::string_view> keys;
  for (const Choice& choice : tags.front()->choices) keys.push_back(choice.key);
  std::vector<bool> matched(tags.size(), true);
  for (const auto& [key, wanted] : filter.members()) {
    if (key == "name") continue;
    const std::size_t axis = std::ranges::find(keys, key) - keys.begin();
    if (axis == keys.size()) {
      wanted.fail(fmt::format("'{}' does not sweep this key{}", tags.front()->name, suggest(key, keys)));
    }
    std::set<std::string_view> swept;
    for (const Tag* tag : tags) swept.insert(tag->choices[axis].value);
    const std::set<std::string> values = wanted_values(wanted, swept);
    for (std::size_t i = 0; i < tags.size(); ++i) {
      if (!values.contains(tags[i]->choices[axis].value)) matched[i] = false;
    }
  }
  return matched;
}

std::vector<bool> matches_any(const std::vector<const Tag*>& tags, const Setting& filters) {
  std::vector<bool> any(tags.size());
  for (const Setting& filter : one_or_many(filters)) {
    if (filter.members().empty() || filter["name"].present()) filter.fail("expected swept keys and their values");
    const std::vector<bool> matched = matches(tags, filter);
    for (std::size_t i = 0; i < tags.size(); ++i) any[i] = any[i] || matched[i];
  }
  return any;
}

std::vector<const Tag*> select_tags(const std::vector<const Tag*>& tags, const Setting& selector) {
  std::vector<const Tag*> selected;
  std::set<const Tag*> seen;
  for (const Setting& item : one_or_many(selector)) {
    const std::vector<const Tag*> entry = entry_named(tags, item.is_map() ? item["name"] : item);
    const std::vector<bool> matched = matches(entry, item.is_map() ? item : Setting());
    for (std::size_t i = 0; i < entry.size(); ++i) {
      if (matched[i] && seen.insert(entry[i]).second) selected.push_back(entry[i]);
    }
  }
  if (selected.empty()) selector.fail("is missing; expected a name, or a list of names");
  return selected;
}

std::vector<std::string> distinguish(const std::vector<const Tag*>& tags) {
  std::map<std::string_view, const Tag*> first_of_entry;
  std::set<std::pair<std::string_view, std::size_t>> varying;
  for (const Tag* tag : tags) {
    const Tag* first = first_of_entry.emplace(tag->name, tag).first->second;
    for (std::size_t axis = 0; axis < tag->choices.size(); ++axis) {
      if (tag->choices[axis] != first->choices[axis]) varying.emplace(tag->name, axis);
    }
  }
  std::vector<std::string> descriptions;
  for (const Tag* tag : tags) {
    std::vector<std::string_view> parts;
    if (first_of_entry.size() > 1 || varying.empty()) parts.push_back(tag->label);
    for (std::size_t axis = 0; axis < tag->choices.size(); ++axis) {
      // The panel or row that shows a model already names its data.
      const bool telling = varying.empty() && tag->choices[axis].key != "data";
      if (telling || varying.contains({tag->name, axis})) parts.push_back(tag->choices[axis].label);
    }
    descriptions.push_back(fmt::to_string(fmt::join(parts, ", ")));
  }
  return descriptions;
}

}  // namespace phasecast::campaign
