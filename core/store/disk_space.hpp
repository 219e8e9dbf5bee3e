#pragma once

#include <filesystem>

#include "core/files.hpp"
#include "core/geometry.hpp"
#include "core/mpi/communicator.hpp"

namespace phasecast {

/// Looks after the disk blocks of a file that all ranks are about to write. Every member is collective.
class DiskSpace {
 public:
  /// `expected` bytes are only a hint, so that a small file does not reserve a large step.
  DiskSpace(const Communicator& world, std::filesystem::path file, Index expected);

  /// Makes sure that `bytes` more can be written, so that a full disk fails here and on all ranks alike.
  /// Now and then it also starts earlier writes on their way and drops those that have arrived from the
  /// page cache. The last fsync is then short, and new frames reuse warm pages.
  void reserve(Index bytes);

  /// Gives back what was reserved and not used.
  void trim();

 private:
  const Communicator& world_;
  std::filesystem::path file_;
  Descriptor descriptor_;
  Index expected_;
  Index credit_ = 0;
  Index unsent_ = 0;
};

}  // namespace phasecast
