#include "core/config/yaml.hpp"

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <set>
#include <sstream>

#include "core/json.hpp"

namespace phasecast {
namespace {

constexpr std::size_t most_values = 2'000'000;  // These count what aliases stand for.
constexpr std::size_t most_text_bytes = std::size_t{64} << 20;

using Kind = Setting::Kind;
using Node = Setting::Node;

struct Value {
  Node node;
  std::size_t values = 1, text_bytes = 0;
  int depth = 0;
};

/// A list or map that has yet to end.
struct Open {
  Value value;
  YAML::anchor_t anchor;
  std::optional<Node> key{};
  std::set<std::string> names{};
  std::vector<Setting::NodePointer> merged{};
};

bool is_utf8(const std::string& text) try {
  return std::ranges::all_of(text, [](unsigned char letter) { return letter < 128; }) || !Json(text).dump().empty();
} catch (const Json::type_error&) {
  return false;
}

// Building from the parser's events lets the limits act before the memory is spent.
class Builder : public YAML::EventHandler {
 public:
  Builder(Setting::Origin origin, YamlSource source)
      : origin_(std::make_shared<const Setting::Origin>(std::move(origin))), from_file_(source == YamlSource::file) {}

  Setting result() const { return Setting(std::make_shared<const Node>(top_.value_or(Node{.origin = origin_}))); }

  const YAML::Mark& last_text() const { return last_text_; }

  [[noreturn]] void fail(const YAML::Mark& mark, const std::string& cause) const {
    fail(node(Kind::absent, mark), cause);
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    // yaml-cpp would give empty documents for ever.
    if (std::exchange(document_start_, mark.pos) == mark.pos) fail(mark, "not valid YAML: a stray character");
    anchors_.clear();
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { add({node(Kind::absent, mark)}, anchor); }

  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                const std::string& text) override {
    last_text_ = mark;
    if (!is_utf8(text)) fail(mark, "this text is not UTF-8; save the file in that encoding");
    Value value{.node = node(Kind::scalar, mark), .text_bytes = text.size()};
    value.node.text = text;
    add(std::move(value), anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (!anchors_.contains(anchor)) fail(mark, "an alias is nested within its own anchor");
    Value value = anchors_.at(anchor);
    value.node.line = node(Kind::absent, mark).line;
    add(std::move(value), YAML::NullAnchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(node(Kind::list, mark), anchor);
  }
  void OnSequenceEnd() override { close(); }

  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(node(Kind::map, mark), anchor);
  }
  void OnMapEnd() override { close(); }

 private:
  Node node(Kind kind, const YAML::Mark& mark) const {
    return {.kind = kind, .origin = origin_, .line = from_file_ ? mark.line + 1 : 0};
  }

  [[noreturn]] static void fail(const Node& place, const std::string& cause) {
    Setting(std::make_shared<const Node>(place)).fail(cause);
  }

  void check_depth(const Node& place, int below) const {
    if (std::ssize(open_) + below > most_setting_depth) {
      fail(place, fmt::format("nested more than {} levels deep", most_setting_depth));
    }
  }

  void open(Node collection, YAML::anchor_t anchor) {
    check_depth(collection, 0);
    open_.push_back({{std::move(collection)}, anchor});
  }

  // In a YAML merge the map's own keys win, then earlier sources over later ones.
  void close() {
    Open last = std::move(open_.back());
    open_.pop_back();
    for (const Setting::NodePointer& source : last.merged) {
      if (source->kind != Kind::map) Setting(source, "<<").fail("expected a map to merge");
      for (const auto& member : source->children) {
        if (last.names.insert(member.first).second) last.value.node.children.push_back(member);
      }
    }
    add(std::move(last.value), last.anchor);
  }

  void add(Value value, YAML::anchor_t anchor) {
    check_depth(value.node, value.depth);
    if (anchor != YAML::NullAnchor) anchors_[anchor] = value;
    if (open_.empty()) return add_document(std::move(value.node));
    Open& parent = open_.back();
    const bool is_key = parent.value.node.kind == Kind::map && !parent.key;
    parent.value.values += is_key ? 0 : value.values;
    parent.value.text_bytes += value.text_bytes;
    parent.value.depth = std::max(parent.value.depth, value.depth + 1);
    if (parent.value.values > most_values) fail(value.node, fmt::format("holds more than {} values", most_values));
    if (parent.value.text_bytes > most_text_bytes) {
      fail(value.node, fmt::format("holds more than {} MiB of text", most_text_bytes >> 20));
    }
    if (is_key) {
      add_key(parent, std::move(value.node));
    } else {
      add_child(parent, std::move(value.node));
    }
  }

  void add_document(Node top) {
    if (top.kind == Kind::absent) return;
    if (top_) fail(top, "a second YAML document starts here; keep one");
    top_ = std::move(top);
  }

  static void add_key(Open& map, Node key) {
    if (key.kind != Kind::scalar) fail(key, "a key must be a plain word");
    if (!map.names.insert(key.text).second) fail(key, fmt::format("the key '{}' is given twice", key.text));
    map.key = std::move(key);
  }

  void add_child(Open& parent, Node child) {
    const std::optional<Node> key = std::exchange(parent.key, std::nullopt);
    const std::string name = key ? key->text : "";
    if (key) child.line = key->line;
    auto pointer = std::make_shared<const Node>(std::move(child));
    if (from_file_ && open_.size() == 1 && name.starts_with("x-")) return;
    if (name != "<<") {
      parent.value.node.children.emplace_back(name, std::move(pointer));
    } else if (pointer->kind == Kind::list) {
      for (const auto& item : pointer->children) parent.merged.push_back(item.second);
    } else {
      parent.merged.push_back(std::move(pointer));
    }
  }

  std::shared_ptr<const Setting::Origin> origin_;
  bool from_file_;
  int document_start_ = -1;
  YAML::Mark last_text_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Value> anchors_;
  std::optional<Node> top_;
};

// yaml-cpp stumbles some way after a tab, and its messages mean little without the line.
[[noreturn]] void refuse_syntax(const std::string& text, const YAML::Exception& error, const Builder& builder) {
  if (error.msg == YAML::ErrorMsg::EOF_IN_SCALAR) {
    builder.fail(builder.last_text(), "not valid YAML: a quotation mark here or just below is never closed");
  }
  constexpr std::size_t longest_quote = 100;
  std::istringstream lines(text);
  std::string line;
  for (YAML::Mark mark; mark.line <= error.mark.line && std::getline(lines, line); ++mark.line) {
    const std::size_t word = line.find_first_not_of(" \t");
    if (word != std::string::npos && line[word] != '#' && line.find('\t') < word) {
      builder.fail(mark, "not valid YAML: indent with spaces, not tabs");
    }
  }
  const bool colon = error.msg == YAML::ErrorMsg::MAP_VALUE;
  builder.fail(error.mark, fmt::format("not valid YAML: {}{}{}{}", error.msg,
                                       colon ? " (check the indentation, and quote text that holds ': ')" : "",
                                       line.empty() ? "" : ", at: ", line.substr(0, longest_quote)));
}

}  // namespace

Setting parse_yaml(const std::string& text, Setting::Origin origin, YamlSource source) {
  Builder builder(std::move(origin), source);
  try {
    // yaml-cpp lets a last line end close an open quotation, which then swallows the rest of the file. A comment does
    // not.
    std::istringstream stream(text + (text.ends_with('\n') ? "#" : "\n#"));
    for (YAML::Parser parser(stream); parser.HandleNextDocument(builder);) {
    }
  } catch (const YAML::Exception& error) {
    refuse_syntax(text, error, builder);
  }
  return builder.result();
}

}  // namespace phasecast
