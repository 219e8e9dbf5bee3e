#include "core/parse_json.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/error.hpp"

namespace phasecast {
namespace {

constexpr int most_depth = 32;

void check_depth(const Json& value, int depth) {
  if (depth > most_depth) throw InputError(fmt::format("its JSON is nested more than {} levels deep", most_depth));
  if (!value.is_structured()) return;
  for (const Json& member : value) check_depth(member, depth + 1);
}

}  // namespace

Json parse_json(std::string_view text) {
  Json value = Json::parse(text);  // Neither parsing nor destroying recurses.
  check_depth(value, 0);
  return value;
}

}  // namespace phasecast
