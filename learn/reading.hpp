#pragma once

// What the readers of the network, training and evaluation sections share.

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>

#include "core/config/setting.hpp"
#include "core/json.hpp"

namespace phasecast::learn::reading {

/// An enumeration's names, in its order.
using Names = std::vector<std::string_view>;

inline constexpr Range lengths{.lowest = 1, .highest = 1e9};

template <class Enum>
std::string_view name(Enum value, const Names& names) {
  return names[static_cast<std::size_t>(value)];
}

template <class Enum>
Enum choose(const Setting& setting, Enum fallback, const Names& names) {
  return static_cast<Enum>(std::ranges::find(names, setting.choice_or(name(fallback, names), names)) - names.begin());
}

inline int count(const Setting& setting, int fallback, double most) {
  return static_cast<int>(setting.integer_or(fallback, {.lowest = 1, .highest = most}));
}

inline std::optional<double> time_if_given(const Setting& setting, Range range = {}) {
  return setting.present() ? std::optional(setting.number(range)) : std::nullopt;
}

inline Range after(std::optional<double> time) {
  return time ? Range{.lowest = *time, .excludes_lowest = true} : Range{};
}

inline void refuse_both(const Setting& one, const Setting& other) {
  if (one.present() && other.present()) one.fail("cannot be given together with " + other.key());
}

template <class T>
void add_if_set(Json& section, const char* key, const std::optional<T>& value) {
  if (value) section[key] = *value;
}

}  // namespace phasecast::learn::reading
