#include "learn/data/splits.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/store/data_set.hpp"

namespace phasecast::learn {
namespace {

/// "train", "valid" or "test" if the shard lies in such a folder below `folder`; otherwise nothing.
std::string split_of(const std::filesystem::path& shard, const std::filesystem::path& folder) {
  const std::string name = shard.lexically_relative(folder).parent_path().filename();
  return name == "train" || name == "valid" || name == "test" ? name : "";
}

}  // namespace

Paths find_split(const Setting& paths, std::string_view split) {
  if (!paths.present()) throw InputError(paths.key() + " is missing; name shards or folders in CONFIG or with --data");
  Paths found;
  for (const Setting& item : one_or_many(paths)) {
    const std::filesystem::path path = item.path();
    if (!std::filesystem::exists(path)) item.fail(path.string() + " does not exist");
    Paths shards = std::filesystem::is_directory(path) ? find_shards(path) : Paths{path};
    const bool is_split =
        std::ranges::any_of(shards, [&](const auto& shard) { return !split_of(shard, path).empty(); });
    if (is_split) std::erase_if(shards, [&](const auto& shard) { return split_of(shard, path) != split; });
    if (shards.empty()) item.fail(fmt::format("{} holds no {} shards", path.string(), is_split ? split : ".h5"));
    found.insert(found.end(), shards.begin(), shards.end());
  }
  if (found.empty()) paths.fail("expected at least one shard or folder");
  return found;
}

Paths find_validation(const Setting& paths) {
  Paths found;
  for (const Setting& item : one_or_many(paths)) {
    if (!std::filesystem::is_directory(item.path())) continue;
    for (const std::filesystem::path& shard : find_shards(item.path())) {
      if (split_of(shard, item.path()) == "valid") found.push_back(shard);
    }
  }
  return found;
}

}  // namespace phasecast::learn
