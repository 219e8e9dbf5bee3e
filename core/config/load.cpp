#include "core/config/load.hpp"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <set>

#include "core/error.hpp"

namespace phasecast {
namespace {

constexpr int most_depth = 32;
constexpr int most_values = 2'000'000;  // Counted with aliases expanded.
constexpr std::size_t most_bytes = std::size_t{16} << 20;

using Kind = Setting::Kind;
using Node = Setting::Node;

class Converter {
 public:
  Converter(Setting::Origin origin, bool numbered)
      : origin_(std::make_shared<const Setting::Origin>(std::move(origin))), numbered_(numbered) {}

  Setting::NodePointer convert(const YAML::Node& yaml, const YAML::Mark& mark, int depth) {
    if (depth > most_depth) fail(mark, fmt::format("nested more than {} levels deep", most_depth));
    if (++values_ > most_values) fail(mark, fmt::format("holds more than {} values", most_values));
    Node node{.origin = origin_, .line = line(mark)};
    if (yaml.IsScalar()) {
      node.kind = Kind::scalar;
      node.text = yaml.Scalar();
    } else if (yaml.IsSequence()) {
      node.kind = Kind::list;
      for (const YAML::Node& item : yaml) node.children.emplace_back("", convert(item, item.Mark(), depth + 1));
    } else if (yaml.IsMap()) {
      node.kind = Kind::map;
      add_members(node, yaml, depth);
    }
    return std::make_shared<const Node>(std::move(node));
  }

  [[noreturn]] void fail(const YAML::Mark& mark, const std::string& cause) const {
    Setting(std::make_shared<const Node>(Node{.origin = origin_, .line = line(mark)})).fail(cause);
  }

 private:
  int line(const YAML::Mark& mark) const { return numbered_ ? mark.line + 1 : 0; }

  void add_members(Node& map, const YAML::Node& yaml, int depth) {
    std::set<std::string> names;
    std::vector<Setting::NodePointer> merged;
    for (const auto& member : yaml) {
      const YAML::Mark mark = member.first.Mark();
      if (!member.first.IsScalar()) fail(mark, "a key must be a plain word");
      const std::string& name = member.first.Scalar();
      if (!names.insert(name).second) fail(mark, fmt::format("the key '{}' is given twice", name));
      Setting::NodePointer value = convert(member.second, mark, depth + 1);
      if (name != "<<") {
        map.children.emplace_back(name, std::move(value));
      } else if (value->kind == Kind::list) {
        for (const auto& item : value->children) merged.push_back(item.second);
      } else {
        merged.push_back(std::move(value));
      }
    }
    // In a YAML merge the map's own keys win, then earlier sources over later ones.
    for (const Setting::NodePointer& source : merged) {
      if (source->kind != Kind::map) Setting(source, "<<").fail("expected a map to merge");
      for (const auto& member : source->children) {
        if (names.insert(member.first).second) map.children.push_back(member);
      }
    }
  }

  std::shared_ptr<const Setting::Origin> origin_;
  bool numbered_;
  int values_ = 0;
};

Setting parse(const std::string& text, Converter converter) {
  std::vector<YAML::Node> documents;
  try {
    documents = YAML::LoadAll(text);
  } catch (const YAML::Exception& error) {
    const bool tabs = text.find('\t') != std::string::npos;
    converter.fail(error.mark,
                   fmt::format("not valid YAML: {}{}", error.msg, tabs ? " (indent with spaces, not tabs)" : ""));
  }
  documents.erase(std::remove_if(documents.begin(), documents.end(), [](const auto& d) { return d.IsNull(); }),
                  documents.end());
  if (documents.size() > 1) converter.fail(documents[1].Mark(), "a second YAML document starts here; keep one");
  const YAML::Node top = documents.empty() ? YAML::Node() : documents.front();
  return Setting(converter.convert(top, top.Mark(), 0));
}

}  // namespace

Setting parse_settings(const std::string& text, const std::string& source, const std::filesystem::path& folder) {
  return parse(text, Converter({source, folder}, true));
}

Setting apply_overrides(Setting settings, const std::vector<std::string>& assignments,
                        const std::filesystem::path& folder) {
  for (const std::string& assignment : assignments) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string::npos || equals + 1 == assignment.size()) {
      throw InputError(fmt::format("--set {}: expected KEY=VALUE, such as time.end=900", assignment));
    }
    const std::string key = assignment.substr(0, equals);
    if (std::ranges::count(key, '.') > most_depth) throw InputError(fmt::format("--set {}: too many parts", key));
    settings = settings.with(key, parse(assignment.substr(equals + 1), Converter({"--set", folder}, false)));
  }
  return settings;
}

std::string read_settings_text(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  std::string text;
  for (std::string block(1 << 16, '\0'); stream && text.size() <= most_bytes;) {
    stream.read(block.data(), std::ssize(block));
    text.append(block, 0, stream.gcount());
  }
  if (text.size() > most_bytes)
    throw InputError(fmt::format("{}: larger than {} MiB", file.string(), most_bytes >> 20));
  if (!stream.eof()) throw InputError(fmt::format("{}: cannot be read: {}", file.string(), std::strerror(errno)));
  return text;
}

Setting load_settings(const std::filesystem::path& file, const std::vector<std::string>& assignments) {
  return apply_overrides(parse_settings(read_settings_text(file), file.string(), file.parent_path() / "."),
                         assignments);
}

}  // namespace phasecast
