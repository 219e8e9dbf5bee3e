#include "core/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <random>
#include <system_error>

namespace phasecast {
namespace {

namespace fs = std::filesystem;

fs::path folder_of(const fs::path& file) { return file.has_parent_path() ? file.parent_path() : "."; }

std::string temporary_prefix(const fs::path& file) { return fmt::format(".{}.partial-", file.filename().string()); }

void sync(const fs::path& path) {
  const Descriptor descriptor(path, O_RDONLY);
  // Some network file systems cannot sync a folder, and say EINVAL.
  if (fsync(descriptor.number()) != 0 && errno != EINVAL) throw Error(system_failure("write", path));
}

void give_name(const fs::path& finished, const fs::path& file) {
  if (rename(finished.c_str(), file.c_str()) != 0) throw InputError(system_failure("write", file));
}

}  // namespace

std::string system_failure(std::string_view action, const fs::path& file) {
  const std::string cause = std::generic_category().message(errno);
  return fmt::format("cannot {} {}: {}", action, file.string(), cause);
}

Descriptor::Descriptor(const fs::path& file, int flags) : number_(open(file.c_str(), flags | O_CLOEXEC, 0666)) {
  if (number_ < 0) throw InputError(system_failure((flags & O_CREAT) != 0 ? "write" : "open", file));
}

Descriptor::~Descriptor() { close(number_); }

std::string read_file(const fs::path& file) {
  const Descriptor descriptor(file, O_RDONLY);
  std::string bytes;
  std::array<char, 1 << 16> buffer;
  while (const ssize_t count = read(descriptor.number(), buffer.data(), buffer.size())) {
    if (count < 0) throw InputError(system_failure("read", file));
    bytes.append(buffer.data(), count);
  }
  return bytes;
}

void make_folder(const fs::path& folder) {
  std::error_code error;
  if (!folder.empty()) fs::create_directories(folder, error);
  if (error) throw InputError(fmt::format("cannot create the folder {}: {}", folder.string(), error.message()));
}

void write_file(const fs::path& file, std::string_view bytes, Durability durability) {
  write_file(file, [&](std::ostream& stream) { stream << bytes; }, durability);
}

void write_file(const fs::path& file, const std::function<void(std::ostream&)>& write, Durability durability) {
  make_folder(folder_of(file));
  std::random_device random;
  const fs::path temporary =
      folder_of(file) / fmt::format("{}{:08x}{:08x}", temporary_prefix(file), random(), random());
  std::ofstream stream(temporary, std::ios::binary);
  if (!stream) throw InputError(system_failure("write", file));
  try {
    write(stream);
    stream.close();
    if (!stream) throw Error(system_failure("write", file));
    (durability == Durability::synced ? publish_file : give_name)(temporary, file);
  } catch (...) {
    unlink(temporary.c_str());
    throw;
  }
}

void publish_file(const fs::path& finished, const fs::path& file) {
  sync(finished);
  give_name(finished, file);
  sync(folder_of(file));
}

void remove_temporaries(const fs::path& file) {
  if (!fs::exists(folder_of(file))) return;
  const std::string prefix = temporary_prefix(file);
  for (const auto& entry : fs::directory_iterator(folder_of(file))) {
    if (entry.path().filename().string().starts_with(prefix)) fs::remove(entry.path());
  }
}

}  // namespace phasecast
