#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>
#include <string_view>

#include "core/error.hpp"

namespace phasecast {

/// A whole file's bytes. Throws an InputError naming the file.
std::string read_file(const std::filesystem::path& file);

/// Creates a folder and its parents. Throws an InputError naming it.
void make_folder(const std::filesystem::path& folder);

/// Whether to wait for the disk. A power cut may empty a file that is only `cached`.
enum class Durability { synced, cached };

/// Replaces `file` at once or not at all, creating its folder if need be.
void write_file(const std::filesystem::path& file, std::string_view bytes, Durability durability = Durability::synced);
void write_file(const std::filesystem::path& file, const std::function<void(std::ostream&)>& write,
                Durability durability = Durability::synced);

/// Gives a closed, complete file its name, durably: fsync, rename, fsync of the folder.
void publish_file(const std::filesystem::path& finished, const std::filesystem::path& file);

/// Removes what killed calls of write_file(file) left. Call it only while holding the task's lock.
void remove_temporaries(const std::filesystem::path& file);

/// Owns a file descriptor, which child programs do not inherit.
class Descriptor {
 public:
  /// Takes open(2)'s flags. Throws an InputError naming the file.
  Descriptor(const std::filesystem::path& file, int flags);
  ~Descriptor();
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  int number() const { return number_; }

 private:
  int number_;
};

/// "cannot ACTION FILE: " and errno's text.
std::string system_failure(std::string_view action, const std::filesystem::path& file);

}  // namespace phasecast
