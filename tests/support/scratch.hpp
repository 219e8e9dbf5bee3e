#pragma once

#include <filesystem>

namespace phasecast::test {

/// An empty folder shared by all ranks, removed with its contents. Making and destroying it are collective.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

}  // namespace phasecast::test
