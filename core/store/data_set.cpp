#include "core/store/data_set.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "core/analysis/measures.hpp"
#include "core/files.hpp"
#include "core/store/names.hpp"
#include "core/store/shard.hpp"

namespace phasecast {
namespace {

namespace fs = std::filesystem;

void add_frames(const Shard& shard, std::vector<Moments>& values, std::vector<Moments>& changes) {
  Frame previous;
  for (std::size_t index = 0; index < shard.frames(); ++index) {
    Frame frame = shard.read(index);
    if (index > 0) std::ranges::transform(frame.values, previous.values, previous.values.begin(), std::minus());
    for (int field = 0; field < shard.fields(); ++field) {
      values[field].add(frame.field(field));
      if (index > 0) changes[field].add(previous.field(field));
    }
    previous = std::move(frame);
  }
}

std::string as_yaml(const std::vector<Moments>& fields, std::string_view suffix) {
  std::string text;
  for (const auto& [name, statistic] :
       {std::pair{"mean", &Moments::mean}, {"std", &Moments::deviation}, {"rms", &Moments::rms}}) {
    text += fmt::format("{}{}:\n", name, suffix);
    for (std::size_t field = 0; field < fields.size(); ++field) {
      text += fmt::format("  {}: {:.4E}\n", layout::field_names.at(field), (fields[field].*statistic)());
    }
  }
  return text;
}

}  // namespace

std::vector<fs::path> find_shards(const fs::path& folder) {
  std::vector<fs::path> shards;
  try {
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
      if (entry.path().extension() == ".h5" && !entry.is_directory()) shards.push_back(entry.path());
    }
  } catch (const fs::filesystem_error& error) {
    throw InputError(fmt::format("cannot list {}: {}", folder.string(), error.code().message()));
  }
  std::ranges::sort(shards);
  return shards;
}

void write_statistics(const std::vector<fs::path>& shards, const fs::path& file) {
  if (shards.empty()) throw InputError(fmt::format("{} needs at least one training shard", file.string()));
  const int fields = Shard(shards.front()).fields();
  std::vector<Moments> values(fields), changes(fields);
  for (const fs::path& path : shards) {
    const Shard shard(path);
    if (shard.fields() != fields) {
      throw InputError(
          fmt::format("{} and {} are not both binary or both ternary", shards.front().string(), path.string()));
    }
    add_frames(shard, values, changes);
  }
  write_file(file, as_yaml(values, "") + as_yaml(changes, "_delta"));
}

}  // namespace phasecast
