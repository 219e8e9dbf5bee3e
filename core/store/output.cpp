#include "core/store/output.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "core/room.hpp"
#include "core/store/shard_writer.hpp"
#include "core/store/xdmf.hpp"

namespace phasecast {
namespace {

namespace fs = std::filesystem;

bool present(const fs::path& path) {
  std::error_code unreachable;  // Taking the lock will say why.
  return fs::exists(fs::symlink_status(path, unreachable));
}

bool is_work_file(const std::string& name) {
  return std::ranges::any_of(std::array{"partial-", "frames-", "checkpoint", "xdmf", ".xdmf"},
                             [&](const char* prefix) { return name.starts_with(prefix); });
}

}  // namespace

std::optional<Shard> existing_shard(const fs::path& out) {
  if (!out.has_filename()) throw InputError(fmt::format("the output '{}' must name a file", out.string()));
  if (!present(out)) return std::nullopt;
  try {
    return Shard(out);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}. It will not be overwritten. {}", error.what(), output_remedy));
  }
}

void require_room(const fs::path& out, const SimulationConfig& config, std::size_t frames) {
  if (config.compression == 0)
    require_space(out, static_cast<double>(frames) * static_cast<double>(frame_bytes(config)));
}

Workplace::Workplace(const fs::path& out) : out_(out), lock_(out) { make_folder(folder(out)); }

Workplace::~Workplace() {
  sweep();
  rmdir(folder(out_).c_str());
}

bool Workplace::in_use(const fs::path& out) { return present(folder(out)) || present(TaskLock::file(out)); }

void Workplace::keep_only(std::vector<fs::path> files) {
  kept_ = std::move(files);
  std::ranges::sort(*kept_);
  sweep();
}

// What cannot be removed now is harmless, and the next run tries again.
void Workplace::sweep() const {
  if (!kept_) return;
  std::error_code error;
  for (fs::directory_iterator entry(folder(out_), error), end; !error && entry != end; entry.increment(error)) {
    if (is_work_file(entry->path().filename()) && !std::ranges::binary_search(*kept_, entry->path())) {
      unlink(entry->path().c_str());
    }
  }
}

void Workplace::publish(const fs::path& finished) {
  write_xdmf(Shard(finished), out_, folder(out_));
  publish_file(finished, out_);
}

}  // namespace phasecast
