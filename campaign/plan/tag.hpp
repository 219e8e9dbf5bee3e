#pragma once

#include <string>
#include <vector>

#include "campaign/plan/sweep.hpp"

namespace phasecast::campaign {

/// Names one variant of a data set or model: its entry in the campaign file, and its place in that entry's sweep.
struct Tag {
  std::string name;
  std::string label;  ///< The entry's, for readers.
  std::vector<Choice> choices;

  /// "ternary, 64×64"
  std::string description() const;

  /// "grid.size=[64, 64]; model.chi.AB=3"
  std::string settings() const;
};

/// The entries of the section `data`, `models` or `studies`. Their names are fit for files and links.
std::vector<std::pair<std::string, Setting>> named_entries(const Setting& section);

/// Which of `tags` have, for every key of `filter` but `name`, its value or one of its list of values.
/// The tags come from one entry. Refuses keys and values that its sweep lacks.
std::vector<bool> matches(const std::vector<const Tag*>& tags, const Setting& filter);

/// The same for one filter without a name, or any of a list of them.
std::vector<bool> matches_any(const std::vector<const Tag*>& tags, const Setting& filters);

/// The tags that a selector names, in its order and once each. A selector is an entry's name, a map of
/// `name` and a filter, or a list of those.
std::vector<const Tag*> select_tags(const std::vector<const Tag*>& tags, const Setting& selector);

template <class Tagged>
std::vector<const Tag*> tags_of(const std::vector<Tagged>& all) {
  std::vector<const Tag*> tags;
  tags.reserve(all.size());
  for (const Tagged& one : all) tags.push_back(&one);
  return tags;
}

template <class Tagged>
std::vector<const Tagged*> select(const std::vector<Tagged>& all, const Setting& selector) {
  std::vector<const Tagged*> selected;
  for (const Tag* tag : select_tags(tags_of(all), selector)) selected.push_back(static_cast<const Tagged*>(tag));
  return selected;
}

/// For each tag, the shortest description that tells it from the others.
std::vector<std::string> distinguish(const std::vector<const Tag*>& tags);

}  // namespace phasecast::campaign
