#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace phasecast {

/// The numbers that a setting accepts.
struct Range {
  double lowest = -std::numeric_limits<double>::max();
  double highest = std::numeric_limits<double>::max();
  bool excludes_lowest = false;
};
inline constexpr Range positive{.lowest = 0, .excludes_lowest = true};
inline constexpr Range non_negative{.lowest = 0};

/// One place in a configuration, present or not, that knows where it was written. Every accessor
/// is strict and throws an InputError naming the file, line, key and cause. Copies are cheap.
class Setting {
 public:
  enum class Kind { absent, scalar, list, map };

  struct Origin {
    std::string source;            ///< A file's name, or "--set".
    std::filesystem::path folder;  ///< What relative paths start from.
  };

  struct Node;
  using NodePointer = std::shared_ptr<const Node>;
  struct Node {
    Kind kind = Kind::absent;
    std::string text{};
    std::vector<std::pair<std::string, NodePointer>> children{};  ///< A list's keys are empty.
    std::shared_ptr<const Origin> origin{};
    int line = 0;  ///< 0 if unknown.
  };

  /// An absent setting: reading a section from it gives the defaults.
  Setting();
  explicit Setting(NodePointer node, std::string key = "");

  bool present() const { return node_->kind != Kind::absent; }
  bool is_list() const { return node_->kind == Kind::list; }
  bool is_map() const { return node_->kind == Kind::map; }

  /// The dotted path from the top of the file, such as "time.end".
  const std::string& key() const { return key_; }

  /// A member of this map; absent if either is.
  Setting operator[](std::string_view name) const;

  /// Refuses members other than `names`, suggesting the nearest. Every section's reader calls it first.
  void allow(const std::vector<std::string_view>& names) const;

  /// This map's members in the file's order; none if absent.
  std::vector<std::pair<std::string, Setting>> members() const;

  /// This list's items; none if absent.
  std::vector<Setting> items() const;

  // A value, which must be present...
  double number(Range range = {}) const;
  std::int64_t integer(Range range = {}) const;
  bool flag() const;
  std::string text() const;
  std::string choice(const std::vector<std::string_view>& names) const;
  std::filesystem::path path() const;  ///< Absolute; written relative to the file.

  // ...or a value with a default.
  double number_or(double fallback, Range range = {}) const { return present() ? number(range) : fallback; }
  std::int64_t integer_or(std::int64_t fallback, Range range = {}) const {
    return present() ? integer(range) : fallback;
  }
  bool flag_or(bool fallback) const { return present() ? flag() : fallback; }
  std::string text_or(const std::string& fallback) const { return present() ? text() : fallback; }
  std::string choice_or(std::string_view fallback, const std::vector<std::string_view>& names) const {
    return present() ? choice(names) : std::string(fallback);
  }

  /// A copy in which `dotted_key` holds `value`, which keeps its own file and line for messages.
  /// A part of the key that meets a list is an index into it, from 0.
  Setting with(std::string_view dotted_key, const Setting& value) const;

  [[noreturn]] void fail(const std::string& cause) const;

 private:
  Setting child(const NodePointer& node, std::string_view name) const;
  void expect(Kind kind, std::string_view wanted) const;
  void check_range(double value, Range range) const;

  NodePointer node_;
  std::string key_;
};

/// A list's items, or else the setting alone; nothing if it is absent.
std::vector<Setting> one_or_many(const Setting& setting);

/// "; did you mean 'x'? Accepted: x, y", to end a message about the unknown `word`.
std::string suggest(std::string_view word, const std::vector<std::string_view>& names);

}  // namespace phasecast
