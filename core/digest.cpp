#include "core/digest.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>
#include <xxhash.h>

#include <memory>
#include <vector>

#include "core/files.hpp"

namespace phasecast {
namespace {

std::string hexadecimal(XXH128_hash_t hash) { return fmt::format("{:016x}{:016x}", hash.high64, hash.low64); }

}  // namespace

std::string digest(std::string_view bytes) { return hexadecimal(XXH3_128bits(bytes.data(), bytes.size())); }

std::string file_digest(const std::filesystem::path& file) {
  const Descriptor descriptor(file, O_RDONLY);
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(), XXH3_freeState);
  XXH3_128bits_reset(state.get());
  std::vector<char> buffer(1 << 18);
  while (const ssize_t count = read(descriptor.number(), buffer.data(), buffer.size())) {
    if (count < 0) throw InputError(system_failure("read", file));
    XXH3_128bits_update(state.get(), buffer.data(), count);
  }
  return hexadecimal(XXH3_128bits_digest(state.get()));
}

}  // namespace phasecast
