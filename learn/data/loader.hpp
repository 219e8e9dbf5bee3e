#pragma once

#include <future>

#include "learn/data/bounded_cache.hpp"
#include "learn/data/sampler.hpp"
#include "learn/data/window_set.hpp"

namespace phasecast::learn {

/// Streams batches from shards through a cache of frames, so that memory does not grow with the data.
class Loader {
 public:
  Loader(const Encoding& encoding, std::size_t cache_bytes);

  /// Waits for the batch if it is the one being prefetched, and otherwise reads it now.
  Batch load(const WindowSet& set, const Selection& selection);

  /// Starts reading a batch on another thread. Its errors are thrown by `load`.
  void prefetch(const WindowSet& set, const Selection& selection);

  std::size_t cached_bytes() const { return frames_.held(); }

 private:
  Batch read(const WindowSet& set, const Selection& selection);

  Encoding encoding_;
  BoundedCache<std::string, Shard> shards_;
  BoundedCache<std::pair<std::string, std::size_t>, Pixels> frames_;
  std::pair<const WindowSet*, Selection> prefetching_;
  std::future<Batch> prefetched_;  ///< Last, so that its thread ends before the caches go.
};

}  // namespace phasecast::learn
