#include "learn/data/sampler.hpp"

#include <algorithm>
#include <map>

#include "learn/random.hpp"

namespace phasecast::learn {
namespace {

template <class T>
void shuffle(std::vector<T>& items, Random& random) {
  for (std::size_t left = items.size(); left > 1; --left) std::swap(items[left - 1], items[random.below(left)]);
}

}  // namespace

Sampler::Sampler(std::span<const Extents> sizes, int batch, std::int64_t seed) : batch_(batch), seed_(seed) {
  std::map<Extents, Selection> by_size;
  for (Index window = 0; window < std::ssize(sizes); ++window) by_size[sizes[window]].push_back(window);
  for (auto& [size, windows] : by_size) {
    batches_ += (std::ssize(windows) + batch - 1) / batch;
    groups_.push_back(std::move(windows));
  }
}

std::vector<Selection> Sampler::epoch(std::int64_t number) const {
  Random random(seed_, number + 1);  // Stream 0 initialises the weights.
  std::vector<Selection> batches;
  for (Selection windows : groups_) {
    shuffle(windows, random);
    for (Index first = 0; first < std::ssize(windows); first += batch_) {
      batches.emplace_back(windows.begin() + first, windows.begin() + std::min(first + batch_, std::ssize(windows)));
    }
  }
  shuffle(batches, random);
  return batches;
}

Selection share(const Selection& batch, int rank, int ranks) {
  const Index count = std::ssize(batch);
  return {batch.begin() + count * rank / ranks, batch.begin() + count * (rank + 1) / ranks};
}

}  // namespace phasecast::learn
