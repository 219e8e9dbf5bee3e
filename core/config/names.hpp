#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "core/config/setting.hpp"

namespace phasecast {

/// An enumeration's names, in its order.
using Names = std::vector<std::string_view>;

template <class Enum>
std::string_view name_of(Enum value, const Names& names) {
  return names[static_cast<std::size_t>(value)];
}

template <class Enum>
Enum read_choice(const Setting& setting, const Names& names) {
  return static_cast<Enum>(std::ranges::find(names, setting.choice(names)) - names.begin());
}

template <class Enum>
Enum read_choice_or(Enum fallback, const Setting& setting, const Names& names) {
  return setting.present() ? read_choice<Enum>(setting, names) : fallback;
}

}  // namespace phasecast
