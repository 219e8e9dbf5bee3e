#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>

#include "core/geometry.hpp"
#include "core/mpi/communicator.hpp"
#include "core/watchdog.hpp"

namespace phasecast {

/// The numbers that a shard keeps about each frame.
struct FrameRecord {
  double time = 0;
  double free_energy = 0;
  double domain_size = 0;
  std::uint64_t checksum = 0;
};

/// A shard's skeleton, open on all ranks through parallel HDF5. Every member is collective.
/// A failure is thrown only on the ranks that meet it, which then must end the job.
class CollectiveFile {
 public:
  CollectiveFile(const Communicator& world, std::filesystem::path file, const Grid& grid, int fields);
  ~CollectiveFile();
  CollectiveFile(const CollectiveFile&) = delete;
  CollectiveFile& operator=(const CollectiveFile&) = delete;

  /// Adds `count` frames. This rank brings the one at `slot` among them, unless `frame` is empty.
  void append_frames(std::size_t count, std::size_t slot, std::span<const float> frame);

  /// Every rank passes the same records. Call it at least once, if only with none.
  void append_records(std::span<const FrameRecord> records);

  /// Creates a data set [array][x][y][z] with its checksum, from each rank's block. T is float or double.
  template <class T>
  void write_arrays(const char* name, std::span<const T> values, const Block& owned);

  void close();

 private:
  struct Handles;

  void writing(const std::function<void()>& calls);

  const Communicator& world_;
  std::filesystem::path file_;
  Grid grid_;
  std::unique_ptr<Watchdog> watchdog_;  ///< Only on several ranks.
  std::unique_ptr<Handles> handles_;
  std::size_t frames_ = 0;
  std::map<std::string, std::uint64_t> series_checksums_;
};

}  // namespace phasecast
