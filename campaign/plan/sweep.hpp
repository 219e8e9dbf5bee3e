#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/config/setting.hpp"

namespace phasecast::campaign {

/// The value that one swept key takes.
struct Choice {
  std::string key;
  std::string value;  ///< As YAML on one line. Equal values have equal text.
  std::string label;  ///< For readers: "64×64", "interval 20".

  bool operator==(const Choice&) const = default;
};

Choice choice_of(const std::string& key, const Setting& value);

struct Variant {
  Setting settings;
  std::vector<Choice> choices;
};

/// `base` with every combination of the values that `sweep` lists under dotted keys, the last varying fastest.
/// Its `zip` and `sample` each vary several keys as one, and its `exclude` leaves combinations out.
std::vector<Variant> expand(const Setting& base, const Setting& sweep);

/// Every dotted key that a sweep varies, with the place where it does.
std::vector<std::pair<std::string, Setting>> swept_keys(const Setting& sweep);

/// A setting as YAML on one line, with sorted keys and numbers in their shortest form.
std::string canonical(const Setting& setting);

/// A list of different whole numbers, or a count of the numbers from `first` on.
std::vector<std::int64_t> read_numbers(const Setting& setting, std::int64_t first);

}  // namespace phasecast::campaign
