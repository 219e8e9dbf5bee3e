#pragma once

// What the readers of the network, training and evaluation sections share.

#include <nlohmann/json.hpp>
#include <optional>

#include "core/config/setting.hpp"
#include "core/json.hpp"

namespace phasecast::learn::reading {

inline int count_or(int fallback, const Setting& setting) { return static_cast<int>(setting.integer_or(fallback)); }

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
