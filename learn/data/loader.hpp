#pragma once

#include <future>

#include "learn/data/bounded_cache.hpp"
#include "learn/data/sampler.hpp"
#include "learn/data/staging.hpp"
#include "learn/data/window_set.hpp"

namespace phasecast::learn {

/// Streams batches from shards through a cache of frames, so that memory does not grow with the data.
class Loader {
 public:
  /// The thread that reads a batch also stages it.
  Loader(const Encoding& encoding, std::size_t cache_bytes, Staging staging = {});

  /// Waits for the batch if it is the one being prefetched, and otherwise reads it now.
  /// A window's chain depends on the seed, the window and the `epoch` alone.
  StagedBatch load(const WindowSet& set, const Selection& selection, std::int64_t epoch = 0);

  /// Starts reading a batch on another thread. Its errors are thrown by `load`.
  void prefetch(const WindowSet& set, const Selection& selection, std::int64_t epoch = 0);

  std::size_t cached_bytes() const { return frames_.held(); }

 private:
  Batch read(const WindowSet& set, const Selection& selection, std::int64_t epoch);
  Chain read_chain(const WindowSet& set, Index window, std::int64_t epoch);

  /// For a leap network, as the shard holds it.
  const Pixels& frame(const WindowSet& set, std::size_t shard, std::size_t number);

  Encoding encoding_;
  Staging staging_;
  BoundedCache<std::string, Shard> shards_;
  BoundedCache<std::pair<std::string, std::size_t>, Pixels> frames_;
  std::tuple<const WindowSet*, Selection, std::int64_t> prefetching_;
  std::future<StagedBatch> prefetched_;  ///< Last, so that its thread ends before the caches go.
};

}  // namespace phasecast::learn
