#include "learn/data/loader.hpp"

namespace phasecast::learn {
namespace {

constexpr std::size_t most_open_shards = 128;

}  // namespace

Loader::Loader(const Encoding& encoding, std::size_t cache_bytes, Staging staging)
    : encoding_(encoding), staging_(staging), shards_(most_open_shards), frames_(cache_bytes) {}

StagedBatch Loader::load(const WindowSet& set, const Selection& selection, std::int64_t epoch) {
  if (prefetched_.valid()) {
    StagedBatch batch = prefetched_.get();
    if (prefetching_ == std::tuple(&set, selection, epoch)) return batch;
  }
  return staging_(read(set, selection, epoch));
}

void Loader::prefetch(const WindowSet& set, const Selection& selection, std::int64_t epoch) {
  prefetched_ = {};  // Waits: only one thread may use the caches.
  prefetching_ = {&set, selection, epoch};
  prefetched_ =
      std::async(std::launch::async, [this, &set, selection, epoch] { return staging_(read(set, selection, epoch)); });
}

const Pixels& Loader::frame(const WindowSet& set, std::size_t shard, std::size_t number) {
  const std::string& file = set.shards[shard].native();
  const std::size_t values = set.sources[shard].grid.cells() * encoding_.channels();
  const Pixels& pixels = frames_.get({file, number}, values * sizeof(float), [&] {
    Frame stored = shards_.get(file, 1, [&] { return Shard(file); }).read(number);
    return set.network.kind == Kind::leap ? std::move(stored.values) : encoding_.encode(stored);
  });
  if (pixels.size() != values) throw InputError(file + ": was replaced during the training");
  return pixels;
}

Chain Loader::read_chain(const WindowSet& set, Index window, std::int64_t epoch) {
  const auto& [shard, frames] = set.windows[window];
  const auto& [physics, grid, times] = set.sources[shard];
  Random random(set.training.seed, ((epoch + 1) << 32) + window);  // The weights and the sampler use lower streams.
  Chain chain{physics, grid};
  for (const std::size_t number : draw_chain(times, frames, set.network, set.training.unroll, random)) {
    chain.times.push_back(times[number]);
    chain.frames.push_back({grid.size, encoding_.fields, frame(set, shard, number)});
  }
  if (set.training.augment) augment(chain, random);
  return chain;
}

Batch Loader::read(const WindowSet& set, const Selection& selection, std::int64_t epoch) {
  if (selection.empty()) return {};
  Batch batch{.samples = std::ssize(selection), .size = set.sizes[selection.front()]};
  if (set.network.kind == Kind::leap) {
    for (const Index window : selection) batch.chains.push_back(read_chain(set, window, epoch));
    return batch;
  }
  const std::size_t values = volume(batch.size) * encoding_.channels();
  const std::size_t inputs = set.windows.front().frames.size() - 1;
  batch.inputs.reserve(inputs * batch.samples * values);
  batch.targets.reserve(batch.samples * values);
  for (std::size_t step = 0; step <= inputs; ++step) {
    for (const Index window : selection) {
      const Pixels& pixels = frame(set, set.windows[window].shard, set.windows[window].frames[step]);
      std::vector<float>& part = step < inputs ? batch.inputs : batch.targets;
      part.insert(part.end(), pixels.begin(), pixels.end());
    }
  }
  return batch;
}

}  // namespace phasecast::learn
