#include "core/store/data_set.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "core/files.hpp"
#include "core/store/names.hpp"
#include "core/store/shard.hpp"

namespace phasecast {
namespace {

namespace fs = std::filesystem;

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

void require_frames(const Shard& shard) {
  if (shard.frames() == 0) throw InputError(fmt::format("{} has no frames", shard.path().string()));
}

std::vector<fs::path> find_shards(const fs::path& folder) {
  std::vector<fs::path> shards;
  try {
    for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
      if (entry->path().extension() == ".work") entry.disable_recursion_pending();
      if (entry->path().extension() == ".h5" && !entry->is_directory()) shards.push_back(entry->path());
    }
  } catch (const fs::filesystem_error& error) {
    throw InputError(fmt::format("cannot list {}: {}", folder.string(), error.code().message()));
  }
  std::ranges::sort(shards);
  return shards;
}

void Statistics::add(const Frame& frame, bool starts_trajectory) {
  values_.resize(frame.fields);
  changes_.resize(frame.fields);
  if (!starts_trajectory)
    std::ranges::transform(frame.values, previous_.values, previous_.values.begin(), std::minus());
  for (int field = 0; field < frame.fields; ++field) {
    values_[field].add(frame.field(field));
    if (!starts_trajectory) changes_[field].add(previous_.field(field));
  }
  previous_ = frame;
}

void Statistics::write(const fs::path& file) const {
  write_file(file, as_yaml(values_, "") + as_yaml(changes_, "_delta"));
}

void write_statistics(const std::vector<fs::path>& shards, const fs::path& file) {
  if (shards.empty()) throw InputError(fmt::format("{} needs at least one training shard", file.string()));
  const int fields = Shard(shards.front()).fields();
  Statistics statistics;
  for (const fs::path& path : shards) {
    const Shard shard(path);
    if (shard.fields() != fields) {
      throw InputError(
          fmt::format("{} and {} are not both binary or both ternary", shards.front().string(), path.string()));
    }
    for (std::size_t index = 0; index < shard.frames(); ++index) statistics.add(shard.read(index), index == 0);
  }
  statistics.write(file);
}

}  // namespace phasecast
