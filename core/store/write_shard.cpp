#include "core/store/write_shard.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/store/identity.hpp"
#include "core/store/output.hpp"
#include "core/store/shard_writer.hpp"

namespace phasecast {

bool write_shard(const Communicator& alone, const std::filesystem::path& out, const SimulationConfig& config,
                 const Json& origin, std::size_t frames, const std::function<Json(const FrameSink&)>& produce) {
  const auto finished = [&] {
    const std::optional<Shard> shard = existing_shard(out);
    if (shard) require_same_run(*shard, config, origin, {}, output_remedy);
    return shard.has_value();
  };
  if (finished() && !Workplace::in_use(out)) return false;
  Workplace place(out);
  if (std::filesystem::exists(Workplace::checkpoint(out))) {
    throw InputError(fmt::format("{} holds an unfinished simulation", Workplace::folder(out).string()));
  }
  place.keep_only({});
  if (finished()) return false;
  require_room(out, config, frames);
  ShardWriter writer(alone, config, {.size = config.grid.size}, Workplace::folder(out), frames);
  const Json counts = produce([&](double time, std::span<const float> values) { writer.append(time, values); });
  place.publish(writer.close({{"origin", origin}, {"counts", counts.is_null() ? Json::object() : counts}}));
  return true;
}

}  // namespace phasecast
