#include "campaign/plan/sweep.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <numeric>
#include <optional>
#include <set>

#include "campaign/plan/task.hpp"

namespace phasecast::campaign {
namespace {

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

void check_axes(const Setting& sweep) {
  double combinations = 1;
  std::vector<std::string> earlier;
  for (const auto& [key, values] : sweep.members()) {
    if (values.is_map()) values.fail("expected a list of values; write a nested key with dots, such as grid.size");
    if (values.items().empty()) values.fail("expected a list of at least one value");
    for (const std::string& other : earlier) {
      if (other.starts_with(key + ".")) values.fail(fmt::format("would replace {}; list it first", other));
    }
    earlier.push_back(key);
    combinations *= static_cast<double>(values.items().size());
  }
  check_task_count(sweep, combinations);
}

}  // namespace

std::vector<Variant> expand(const Setting& base, const Setting& sweep) {
  check_axes(sweep);
  std::vector<Variant> variants{{base, {}}};
  for (const auto& [key, list] : sweep.members()) {
    const std::vector<Setting> values = list.items();
    std::vector<Choice> choices;
    std::set<std::string> seen;
    for (const Setting& value : values) {
      choices.push_back({key, canonical(value), label_of(key, value)});
      if (!seen.insert(choices.back().value).second) value.fail("repeats an earlier value");
    }
    std::vector<Variant> product;
    for (const Variant& variant : variants) {
      for (std::size_t i = 0; i < values.size(); ++i) {
        product.push_back({variant.settings.with(key, values[i]), variant.choices});
        product.back().choices.push_back(choices[i]);
      }
    }
    variants = std::move(product);
  }
  return variants;
}

std::string canonical(const Setting& setting) {
  if (setting.is_list()) return "[" + joined(setting, ", ", "") + "]";
  if (setting.is_map()) return "{" + joined(setting, ", ", ": ") + "}";
  const std::string text = setting.text_or("null");
  const std::optional<double> number = as_number(text);
  return number ? fmt::to_string(*number) : text;
}

std::vector<std::int64_t> read_numbers(const Setting& setting, std::int64_t first, Range listed) {
  std::vector<std::int64_t> numbers;
  if (!setting.is_list()) {
    numbers.resize(setting.integer_or(0, {.lowest = 0, .highest = most_tasks}));
    std::iota(numbers.begin(), numbers.end(), first);
    return numbers;
  }
  std::set<std::int64_t> seen;
  for (const Setting& item : setting.items()) {
    numbers.push_back(item.integer(listed));
    if (!seen.insert(numbers.back()).second) item.fail("repeats an earlier number");
  }
  return numbers;
}

}  // namespace phasecast::campaign
