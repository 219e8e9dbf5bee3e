#include "learn/data/window_set.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>
#include <set>

#include "core/digest.hpp"
#include "core/store/data_set.hpp"
#include "learn/leap/canvas.hpp"

namespace phasecast::learn {
namespace {

[[noreturn]] void refuse_no_windows(const Shard& shard, const NetworkSettings& network,
                                    const TrainingSettings& training) {
  if (training.from_separation && training.from > shard.times().back()) {
    throw InputError(fmt::format("{}: training.from is separation, but this alloy does not separate by its end, t = {}",
                                 shard.path().string(), shard.times().back()));
  }
  throw InputError(fmt::format("{}: no {}{}; it has {} frames, from t = {} to {}", shard.path().string(),
                               window_needs(network),
                               training.from || training.to ? " between training.from and to" : "", shard.frames(),
                               shard.times().front(), shard.times().back()));
}

void check_conditions(const Shard& shard, const NetworkSettings& network) {
  const Json model = resolved(shard.config().model);
  for (const std::string& condition : network.conditions) {
    if (model.contains(condition)) continue;
    throw InputError(
        fmt::format("{}: its free energy has no {} (network.conditions)", shard.path().string(), condition));
  }
}

}  // namespace

Json physics_of(const SimulationConfig& config) {
  Json sections = resolved(config);
  sections["grid"].erase("size");
  return {{"model", sections["model"]}, {"grid", sections["grid"]}};
}

std::string frames_digest(const Shard& shard, const Window& frames) {
  const Json& stored = shard.configuration();  // Unlike resolved(config), the same in every release.
  Json parts = Json::array({stored.at("model"), stored.at("grid")});
  for (const std::size_t number : frames) {
    parts.push_back(shard.times()[number]);
    parts.push_back(values_digest(shard.read(number).values));
  }
  return digest(parts.dump());
}

Window frames_of(std::span<const Window> windows, Kind kind) {
  if (kind == Kind::leap && !windows.empty()) {
    Window all(windows.front().back() + 1 - windows.front().front());
    std::iota(all.begin(), all.end(), windows.front().front());
    return all;
  }
  std::set<std::size_t> used;
  for (const Window& window : windows) used.insert(window.begin(), window.end());
  return {used.begin(), used.end()};
}

WindowSet index_windows(const Communicator& world, const Paths& shards, const Encoding& encoding,
                        const NetworkSettings& network, const TrainingSettings& training) {
  WindowSet set{
      .shards = shards, .network = network, .training = training, .digests = std::vector<std::string>(shards.size())};
  const bool leaps = network.kind == Kind::leap;
  std::set<std::string> known_physics;
  const auto reader = [&](std::size_t shard) { return static_cast<int>(shard % world.size()); };
  world.together([&] {
    for (std::size_t number = 0; number < shards.size(); ++number) {
      const Shard shard(shards[number]);
      require_frames(shard);
      encoding.check(shard.config(), shard.path());
      check_conditions(shard, network);
      const TrainingSettings own = for_alloy(training, shard.config());
      const std::vector<Window> windows = find_windows(shard.times(), network, own);
      if (windows.empty()) refuse_no_windows(shard, network, own);
      if (reader(number) == world.rank()) {
        set.digests[number] = frames_digest(shard, frames_of(windows, network.kind));
      }
      set.sources.push_back({shard.config().model, shard.grid(), shard.times()});
      const std::string physics = physics_of(shard.config()).dump();
      if (known_physics.insert(physics).second) set.physics.push_back(physics);
      for (const Window& window : windows) set.windows.push_back({number, window});
      set.sizes.resize(set.windows.size(), leaps ? Canvas(shard.grid(), network).size() : shard.grid().size);
    }
  });
  for (std::size_t number = 0; number < shards.size(); ++number) world.broadcast(set.digests[number], reader(number));
  return set;
}

}  // namespace phasecast::learn
