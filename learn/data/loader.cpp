#include "learn/data/loader.hpp"

namespace phasecast::learn {
namespace {

constexpr std::size_t most_open_shards = 128;

}  // namespace

Loader::Loader(const Encoding& encoding, std::size_t cache_bytes)
    : encoding_(encoding), shards_(most_open_shards), frames_(cache_bytes) {}

Batch Loader::load(const WindowSet& set, const Selection& selection) {
  if (prefetched_.valid()) {
    Batch batch = prefetched_.get();
    if (prefetching_.first == &set && prefetching_.second == selection) return batch;
  }
  return read(set, selection);
}

void Loader::prefetch(const WindowSet& set, const Selection& selection) {
  prefetched_ = {};  // Waits: only one thread may use the caches.
  prefetching_ = {&set, selection};
  prefetched_ = std::async(std::launch::async, [this, &set, selection] { return read(set, selection); });
}

Batch Loader::read(const WindowSet& set, const Selection& selection) {
  if (selection.empty()) return {};
  Batch batch{.samples = std::ssize(selection), .size = set.sizes[selection.front()]};
  const std::size_t values = volume(batch.size) * encoding_.channels();
  const std::size_t inputs = set.windows.front().frames.size() - 1;
  batch.inputs.reserve(inputs * batch.samples * values);
  batch.targets.reserve(batch.samples * values);
  for (std::size_t step = 0; step <= inputs; ++step) {
    for (const Index window : selection) {
      const std::string& file = set.shards[set.windows[window].shard].native();
      const std::size_t frame = set.windows[window].frames[step];
      const Pixels& pixels = frames_.get({file, frame}, values * sizeof(float), [&] {
        return encoding_.encode(shards_.get(file, 1, [&] { return Shard(file); }).read(frame));
      });
      if (pixels.size() != values) throw InputError(file + ": was replaced during the training");
      std::vector<float>& part = step < inputs ? batch.inputs : batch.targets;
      part.insert(part.end(), pixels.begin(), pixels.end());
    }
  }
  return batch;
}

}  // namespace phasecast::learn
