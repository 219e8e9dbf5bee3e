#include "core/task_lock.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>

// These are locks on an open file description: as flock(2)'s, but they can be queried without being
// taken, so asking who is busy never turns a worker away.

namespace phasecast {
namespace {

namespace fs = std::filesystem;

struct flock whole_file() {
  struct flock range{};
  range.l_type = F_WRLCK;
  return range;
}

std::string signature() {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  return fmt::format("process {} on {}", getpid(), host.data());
}

std::string read_signature(const Descriptor& descriptor) {
  std::array<char, 320> text{};
  return pread(descriptor.number(), text.data(), text.size() - 1, 0) > 0 ? text.data() : "another process";
}

bool still_named(const Descriptor& descriptor, const fs::path& file) {
  struct stat opened{}, named{};
  return fstat(descriptor.number(), &opened) == 0 && stat(file.c_str(), &named) == 0 && opened.st_ino == named.st_ino;
}

}  // namespace

TaskLock::TaskLock(const fs::path& product) : file_(TaskLock::file(product)) {
  make_folder(file_.parent_path());
  do {  // The last holder may remove the file between our opening and locking it.
    descriptor_ = std::make_unique<Descriptor>(file_, O_RDWR | O_CREAT);
    struct flock range = whole_file();
    if (fcntl(descriptor_->number(), F_OFD_SETLK, &range) == 0) continue;
    if (errno != EAGAIN && errno != EACCES) throw InputError(system_failure("lock", file_));
    throw BusyError(fmt::format("{} is being written by {}", product.string(), read_signature(*descriptor_)));
  } while (!still_named(*descriptor_, file_));
  const std::string text = signature();
  if (ftruncate(descriptor_->number(), 0) != 0 || write(descriptor_->number(), text.data(), text.size()) < 0) {
    const std::string failure = system_failure("write", file_);
    unlink(file_.c_str());
    throw InputError(failure);
  }
}

TaskLock::~TaskLock() { unlink(file_.c_str()); }

std::optional<std::string> TaskLock::holder(const fs::path& product) {
  const fs::path file = TaskLock::file(product);
  if (!fs::exists(file)) return std::nullopt;
  try {
    const Descriptor descriptor(file, O_RDONLY);
    struct flock range = whole_file();
    if (fcntl(descriptor.number(), F_OFD_GETLK, &range) != 0) throw Error(system_failure("query", file));
    if (range.l_type != F_UNLCK) return read_signature(descriptor);
  } catch (const InputError&) {
    if (fs::exists(file)) throw;
  }
  return std::nullopt;
}

}  // namespace phasecast
