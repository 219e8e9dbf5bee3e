#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "core/files.hpp"

namespace phasecast {

/// Another live process holds the lock.
class BusyError : public InputError {
 public:
  using InputError::InputError;
};

/// The sole right to make `product`, held through the file PRODUCT.lock. The system releases it when
/// its process ends in any way, so a lock file that a killed process left means nothing.
class TaskLock {
 public:
  /// Creates the product's folder if need be. Never waits: throws a BusyError that names the holder.
  explicit TaskLock(const std::filesystem::path& product);
  ~TaskLock();
  TaskLock(const TaskLock&) = delete;
  TaskLock& operator=(const TaskLock&) = delete;

  /// Who is making `product` now, as "process 12 on node3"; nothing if nobody is.
  static std::optional<std::string> holder(const std::filesystem::path& product);

  static std::filesystem::path file(const std::filesystem::path& product) { return product.string() + ".lock"; }

 private:
  std::filesystem::path file_;
  std::unique_ptr<Descriptor> descriptor_;
};

}  // namespace phasecast
