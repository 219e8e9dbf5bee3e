#pragma once

#include <string>
#include <vector>

#include "core/config/names.hpp"
#include "core/config/setting.hpp"

namespace phasecast {

struct Form;

// A template, so that it can hold a Form and lie within one.
template <class Value>
struct KeyOf {
  std::string name;
  Value form;
  std::string help;
};
using Key = KeyOf<Form>;
using Keys = std::vector<Key>;

/// What a setting may hold. Readers check their sections against these, and the JSON Schema is made from them.
/// Defaults, and rules that join several keys, are the readers' own.
struct Form {
  enum class Kind { anything, number, integer, flag, text, choice, list, map, either, section };

  Kind kind = Kind::anything;
  Range range{};  ///< Of a number, or of a list's length.
  Names choices{};
  Keys keys{};
  std::vector<Form> parts{};  ///< A list's item, a map's other members, the alternatives, or a section's form.
  std::string name{};         ///< A section's; or how a message describes a list.
};

/// Refuses the first unknown key or unfit value in `setting`. Whatever is absent fits.
void check(const Setting& setting, const Form& form);

/// The keys of several lists; of two with one name, the first.
Keys joined(std::initializer_list<Keys> lists);

namespace form {

Form anything();
Form number(Range range = {});
Form integer(Range range = {});
Form count(double most);  ///< A whole number from 1.
Form flag();
Form text();
Form choice(Names names);
Form list(Form item);
Form list(Form item, Range length, std::string description);
Form map(Keys keys);
Form map(Keys keys, Form others);  ///< With keys of the user's own beside `keys`.

/// A setting is held to the first alternative that has its shape, or else to the first of all.
Form either(std::vector<Form> alternatives);
Form one_or_many(const Form& item);

/// A part that `check` leaves to a reader of its own, which knows which of its alternatives applies.
Form section(std::string name, Form form);

}  // namespace form
}  // namespace phasecast
