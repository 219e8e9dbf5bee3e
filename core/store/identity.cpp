#include "core/store/identity.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/error.hpp"

namespace phasecast {
namespace {

Json identity(const SimulationConfig& config, const Json& origin) {
  Json all = resolved(config);
  if (all["initial"].contains("file")) all["initial"]["file"] = "a file";
  all.update(origin, true);
  return all;
}

std::string shown(const Json& value) {
  return value.is_null() ? "not set" : value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

void list_differences(const Json& there, const Json& here, const std::string& key,
                      const std::vector<std::string>& ignored, std::vector<std::string>& differences) {
  if (there == here || std::ranges::count(ignored, key) > 0) return;
  if (!there.is_object() || !here.is_object()) {
    differences.push_back(fmt::format("{} is {} there and {} here", key, shown(there), shown(here)));
    return;
  }
  Json both = there;
  both.update(here);
  for (const auto& [name, unused] : both.items()) {
    list_differences(there.value(name, Json()), here.value(name, Json()),
                     key.empty() ? name : fmt::format("{}.{}", key, name), ignored, differences);
  }
}

}  // namespace

void require_same_run(const Shard& found, const SimulationConfig& config, const Json& origin,
                      const std::vector<std::string>& ignored, const std::string& remedy) {
  std::vector<std::string> differences;
  list_differences(identity(found.config(), found.origin()), identity(config, origin), "", ignored, differences);
  if (differences.empty()) return;
  throw InputError(fmt::format("{} was made from other settings: {}. {}", found.path().string(),
                               fmt::join(differences, "; "), remedy));
}

}  // namespace phasecast
