#include "core/config/load.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "core/config/yaml.hpp"
#include "core/error.hpp"

namespace phasecast {
namespace {

constexpr std::size_t most_bytes = std::size_t{16} << 20;

// Windows PowerShell writes UTF-16. YAML allows it, but campaigns store and quote their text as UTF-8.
std::string from_utf16(const std::string& bytes, const std::filesystem::path& file) try {
  const std::size_t high = bytes.starts_with('\xFF') ? 1 : 0;
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(bytes[at]); };
  std::u16string units;
  for (std::size_t at = 2; at + 1 < bytes.size(); at += 2) {
    units += static_cast<char16_t>(byte(at + high) << 8 | byte(at + 1 - high));
  }
  return std::filesystem::path(units).string();
} catch (const std::filesystem::filesystem_error&) {
  throw InputError(fmt::format("{}: starts as UTF-16, but is not that; save it as UTF-8", file.string()));
}

std::string replaced(std::string_view text, std::string_view from, char to) {
  std::string result;
  for (std::size_t at = 0; (at = text.find(from)) != std::string_view::npos; text.remove_prefix(at + from.size())) {
    result.append(text.substr(0, at)) += to;
  }
  return result.append(text);
}

// Text pasted from a web page has no-break spaces, which look like YAML's spaces and are not.
std::string with_plain_spaces(std::string_view text) {
  return replaced(replaced(replaced(text, "\u00A0", ' '), "\r\n", '\n'), "\r", '\n');
}

}  // namespace

Setting parse_settings(const std::string& text, const std::string& source, const std::filesystem::path& folder) {
  return parse_yaml(text, {source, folder}, YamlSource::file);
}

Setting apply_overrides(Setting settings, const std::vector<std::string>& assignments,
                        const std::filesystem::path& folder, const std::string& option) {
  for (const std::string& assignment : assignments) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string::npos || equals + 1 == assignment.size()) {
      throw InputError(fmt::format("{} {}: expected KEY=VALUE, such as time.end=900", option, assignment));
    }
    const std::string key = assignment.substr(0, equals);
    if (std::ranges::count(key, '.') > most_setting_depth)
      throw InputError(fmt::format("{} {}: too many parts", option, key));
    settings = settings.with(key, parse_yaml(assignment.substr(equals + 1), {option, folder}, YamlSource::option));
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
  return with_plain_spaces(text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") ? from_utf16(text, file)
                                                                                        : text);
}

Setting load_settings(const std::filesystem::path& file, const std::vector<std::string>& assignments) {
  return apply_overrides(parse_settings(read_settings_text(file), file.string(), file.parent_path() / "."),
                         assignments);
}

}  // namespace phasecast
