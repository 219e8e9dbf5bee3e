#include "core/config/form.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace phasecast {
namespace {

using Kind = Form::Kind;

bool has_shape(const Setting& setting, const Form& form) {
  const bool scalar = !setting.is_list() && !setting.is_map();
  switch (form.kind) {
    case Kind::anything:
      return true;
    case Kind::list:
      return setting.is_list();
    case Kind::map:
      return setting.is_map();
    case Kind::choice:
      return scalar && std::ranges::count(form.choices, setting.text()) > 0;
    case Kind::either:
    case Kind::section:
      return std::ranges::any_of(form.parts, [&](const Form& part) { return has_shape(setting, part); });
    default:
      return scalar;
  }
}

void check_list(const Setting& setting, const Form& form) {
  if (!form.name.empty() && !setting.is_list()) setting.fail("expected " + form.name);
  const std::vector<Setting> items = setting.items();
  const auto length = static_cast<double>(items.size());
  if (length < form.range.lowest || length > form.range.highest) setting.fail("expected " + form.name);
  for (const Setting& item : items) check(item, form.parts.front());
}

Names names_of(const Keys& keys) {
  Names names;
  for (const Key& key : keys) names.emplace_back(key.name);
  return names;
}

void check_map(const Setting& setting, const Form& form) {
  if (!setting.is_map() && !setting.is_list() && form.parts.empty()) {
    setting.fail(fmt::format("expected a map of keys and values, found '{}'{}", setting.text(),
                             suggest("", names_of(form.keys))));
  }
  for (const auto& [name, member] : setting.members()) {
    const auto key = std::ranges::find(form.keys, name, &Key::name);
    if (key == form.keys.end() && form.parts.empty()) member.fail("unknown key" + suggest(name, names_of(form.keys)));
    check(member, key == form.keys.end() ? form.parts.front() : key->form);
  }
}

}  // namespace

void check(const Setting& setting, const Form& form) {
  if (!setting.present()) return;
  switch (form.kind) {
    case Kind::number:
      setting.number(form.range);
      break;
    case Kind::integer:
      setting.integer(form.range);
      break;
    case Kind::flag:
      setting.flag();
      break;
    case Kind::text:
      setting.text();
      break;
    case Kind::choice:
      setting.choice(form.choices);
      break;
    case Kind::list:
      check_list(setting, form);
      break;
    case Kind::map:
      check_map(setting, form);
      break;
    case Kind::either: {
      const auto shaped = std::ranges::find_if(form.parts, [&](const Form& part) { return has_shape(setting, part); });
      check(setting, shaped == form.parts.end() ? form.parts.front() : *shaped);
      break;
    }
    case Kind::anything:
    case Kind::section:
      break;
  }
}

Keys joined(std::initializer_list<Keys> lists) {
  Keys all;
  for (const Keys& keys : lists) {
    for (const Key& key : keys) {
      if (std::ranges::count(all, key.name, &Key::name) == 0) all.push_back(key);
    }
  }
  return all;
}

namespace form {

Form anything() { return {}; }

Form number(Range range) { return {.kind = Kind::number, .range = range}; }

Form integer(Range range) { return {.kind = Kind::integer, .range = range}; }

Form count(double most) { return integer({.lowest = 1, .highest = most}); }

Form flag() { return {.kind = Kind::flag}; }

Form text() { return {.kind = Kind::text}; }

Form choice(Names names) { return {.kind = Kind::choice, .choices = std::move(names)}; }

Form list(Form item) { return list(std::move(item), {}, ""); }

Form list(Form item, Range length, std::string description) {
  return {.kind = Kind::list, .range = length, .parts = {std::move(item)}, .name = std::move(description)};
}

Form map(Keys keys) { return {.kind = Kind::map, .keys = std::move(keys)}; }

Form map(Keys keys, Form others) { return {.kind = Kind::map, .keys = std::move(keys), .parts = {std::move(others)}}; }

Form either(std::vector<Form> alternatives) { return {.kind = Kind::either, .parts = std::move(alternatives)}; }

Form one_or_many(const Form& item) { return either({item, list(item)}); }

Form section(std::string name, Form form) {
  return {.kind = Kind::section, .parts = {std::move(form)}, .name = std::move(name)};
}

}  // namespace form
}  // namespace phasecast
