#include "core/store/disk_space.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

namespace phasecast {
namespace {

constexpr Index reserve_step = Index{256} << 20;
constexpr Index write_back_step = Index{2} << 20;
constexpr Index metadata_room = Index{1} << 20;

}  // namespace

DiskSpace::DiskSpace(const Communicator& world, std::filesystem::path file, Index expected)
    : world_(world), file_(std::move(file)), descriptor_(file_, O_WRONLY), expected_(expected) {}

void DiskSpace::reserve(Index bytes) {
  if (unsent_ >= write_back_step) {
    posix_fadvise(descriptor_.number(), 0, 0, POSIX_FADV_DONTNEED);  // A hint that never waits.
    unsent_ = 0;
  }
  if (credit_ < bytes) {
    credit_ = std::max(bytes, std::min(expected_, reserve_step));
    world_.on_root([&] {
      const off_t end = lseek(descriptor_.number(), 0, SEEK_END);
      const Index length = credit_ + credit_ / 64 + metadata_room;
      const long status = TEMP_FAILURE_RETRY(fallocate(descriptor_.number(), FALLOC_FL_KEEP_SIZE, end, length));
      if (status != 0 && errno != EOPNOTSUPP) {
        throw Error(system_failure("reserve space for", file_));
      }
    });
  }
  credit_ -= bytes;
  expected_ -= bytes;
  unsent_ += bytes;
}

void DiskSpace::trim() {
  world_.on_root([&] {
    const off_t end = lseek(descriptor_.number(), 0, SEEK_END);
    if (ftruncate(descriptor_.number(), end) != 0) throw Error(system_failure("write", file_));
  });
}

}  // namespace phasecast
