#include "campaign/plan/sweep.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <numeric>
#include <optional>
#include <set>

#include "campaign/plan/samples.hpp"
#include "campaign/plan/tag.hpp"
#include "campaign/plan/task.hpp"

namespace phasecast::campaign {
namespace {

using Members = std::vector<std::pair<std::string, Setting>>;

std::optional<double> as_number(const std::string& text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

std::string joined(const Setting& collection, std::string_view between, std::string_view after_key) {
  std::vector<std::string> parts;
  if (collection.is_list()) {
    for (const Setting& item : collection.items()) parts.push_back(canonical(item));
  } else {
    for (const auto& [key, value] : collection.members()) {
      parts.push_back(fmt::format("{}{}{}", key, after_key, canonical(value)));
    }
    std::ranges::sort(parts);
  }
  return fmt::to_string(fmt::join(parts, between));
}

std::string label_of(const std::string& key, const Setting& value) {
  if (key == "grid.size" && value.is_list()) return joined(value, "×", "");
  std::string text = value.is_map() ? joined(value, ", ", " ") : canonical(value);
  if (key == "network.cell") {
    std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::toupper(letter); });
  }
  const bool word = !value.is_map() && !value.is_list() && !as_number(text);
  if (word || (key == "initial.composition" && value.is_map())) return text;
  return fmt::format("{} {}", key.substr(key.find('.') + 1), text);
}

/// Keys that vary together.
struct Axis {
  Members keys;  ///< Each with the place where it is swept.
  std::vector<std::vector<Setting>> rows;
};

Axis zipped(const Members& lists) {
  Axis axis{lists, {}};
  for (const auto& [key, list] : lists) {
    if (list.is_map()) list.fail("expected a list of values; write a nested key with dots, such as grid.size");
    const std::vector<Setting> values = list.items();
    if (values.empty()) list.fail("expected a list of at least one value");
    if (axis.rows.empty()) axis.rows.resize(values.size());
    if (values.size() != axis.rows.size()) {
      list.fail(fmt::format("has {} values, but is zipped with the {} of {}", values.size(), axis.rows.size(),
                            lists.front().first));
    }
    for (std::size_t row = 0; row < values.size(); ++row) axis.rows[row].push_back(values[row]);
  }
  return axis;
}

std::vector<Axis> read_axes(const Setting& sweep) {
  std::vector<Axis> axes;
  for (const auto& [key, value] : sweep.members()) {
    if (key == "zip") {
      for (const Setting& lists : one_or_many(value)) {
        if (lists.members().empty()) lists.fail("expected dotted keys, each with a list of the same length");
        axes.push_back(zipped(lists.members()));
      }
    } else if (key == "sample") {
      if (value.present()) axes.push_back({value["over"].members(), draw_samples(value)});
    } else if (key != "exclude") {
      axes.push_back(zipped({{key, value}}));
    }
  }
  return axes;
}

void check_axes(const std::vector<Axis>& axes, const Setting& sweep) {
  double combinations = 1;
  std::vector<std::string> earlier;
  for (const Axis& axis : axes) {
    for (const auto& [key, place] : axis.keys) {
      for (const std::string& other : earlier) {
        if (other == key) place.fail("is swept twice");
        if (other.starts_with(key + ".")) place.fail(fmt::format("would replace {}; list it first", other));
      }
      earlier.push_back(key);
    }
    combinations *= static_cast<double>(axis.rows.size());
  }
  check_task_count(sweep, combinations);
}

std::vector<std::vector<Choice>> choices_of(const Axis& axis) {
  std::vector<std::vector<Choice>> rows;
  std::set<std::string> seen;
  for (const std::vector<Setting>& values : axis.rows) {
    std::string text;
    rows.emplace_back();
    for (std::size_t i = 0; i < values.size(); ++i) {
      rows.back().push_back(choice_of(axis.keys[i].first, values[i]));
      text += rows.back().back().value + '\n';
    }
    if (!seen.insert(text).second) values.front().fail("repeats an earlier value");
  }
  return rows;
}

std::vector<Variant> crossed(const std::vector<Variant>& variants, const Axis& axis) {
  const std::vector<std::vector<Choice>> choices = choices_of(axis);
  std::vector<Variant> product;
  product.reserve(variants.size() * choices.size());
  for (const Variant& variant : variants) {
    for (std::size_t row = 0; row < choices.size(); ++row) {
      Variant& next = product.emplace_back(variant);
      for (std::size_t i = 0; i < axis.keys.size(); ++i)
        next.settings = next.settings.with(axis.keys[i].first, axis.rows[row][i]);
      next.choices.insert(next.choices.end(), choices[row].begin(), choices[row].end());
    }
  }
  return product;
}

std::vector<Variant> without_excluded(std::vector<Variant> variants, const Setting& sweep) {
  if (!sweep["exclude"].present()) return variants;
  std::vector<Tag> tags;
  tags.reserve(variants.size());
  for (const Variant& variant : variants) tags.push_back({sweep.key(), "", variant.choices});
  const std::vector<bool> excluded = matches_any(tags_of(tags), sweep["exclude"]);
  std::vector<Variant> kept;
  for (std::size_t i = 0; i < variants.size(); ++i) {
    if (!excluded[i]) kept.push_back(std::move(variants[i]));
  }
  if (kept.empty()) sweep["exclude"].fail("leaves nothing");
  return kept;
}

}  // namespace

Choice choice_of(const std::string& key, const Setting& value) { return {key, canonical(value), label_of(key, value)}; }

std::vector<Variant> expand(const Setting& base, const Setting& sweep) {
  const std::vector<Axis> axes = read_axes(sweep);
  check_axes(axes, sweep);
  std::vector<Variant> variants{{base, {}}};
  for (const Axis& axis : axes) variants = crossed(variants, axis);
  return without_excluded(std::move(variants), sweep);
}

Members swept_keys(const Setting& sweep) {
  Members keys = sweep["sample"]["over"].members();
  for (const Axis& axis : read_axes(sweep.with("sample", Setting()))) {
    keys.insert(keys.end(), axis.keys.begin(), axis.keys.end());
  }
  return keys;
}

std::string canonical(const Setting& setting) {
  if (setting.is_list()) return "[" + joined(setting, ", ", "") + "]";
  if (setting.is_map()) return "{" + joined(setting, ", ", ": ") + "}";
  const std::string text = setting.text_or("null");
  const std::optional<double> number = as_number(text);
  return number ? fmt::to_string(*number) : text;
}

std::vector<std::int64_t> read_numbers(const Setting& setting, std::int64_t first) {
  std::vector<std::int64_t> numbers;
  if (!setting.is_list()) {
    numbers.resize(setting.integer_or(0));
    std::iota(numbers.begin(), numbers.end(), first);
    return numbers;
  }
  std::set<std::int64_t> seen;
  for (const Setting& item : setting.items()) {
    numbers.push_back(item.integer());
    if (!seen.insert(numbers.back()).second) item.fail("repeats an earlier number");
  }
  return numbers;
}

}  // namespace phasecast::campaign
