#include "core/store/start_digest.hpp"

#include "core/digest.hpp"
#include "core/store/shard.hpp"

namespace phasecast {

std::string start_digest(const InitialConfig& initial) {
  if (!initial.at) return initial.file.empty() ? "" : file_digest(initial.file);
  const Shard shard(initial.file);
  return shard.frame_digest(shard.frame_at(*initial.at));
}

}  // namespace phasecast
