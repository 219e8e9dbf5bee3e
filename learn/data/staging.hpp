#pragma once

#include <algorithm>
#include <span>
#include <stdexcept>

#include "learn/data/batch.hpp"

namespace phasecast::learn {

struct StagedBatch : Batch {
  std::span<const float> staged{};  ///< `inputs`, then `targets`, where a GPU can fetch them by itself.
};

/// Copies batches into the two halves of some pinned memory in turn, so only the last two copies are valid.
class Staging {
 public:
  /// Without memory, it stages nothing.
  Staging() = default;
  explicit Staging(std::span<float> memory)
      : next_(memory.first(memory.size() / 2)), latest_(memory.last(next_.size())) {}

  StagedBatch operator()(Batch batch) {
    if (next_.empty()) return {std::move(batch)};
    const std::size_t count = batch.inputs.size() + batch.targets.size();
    if (count > next_.size()) throw std::logic_error("a batch is larger than its staging memory");
    std::swap(next_, latest_);
    std::ranges::copy(batch.targets, std::ranges::copy(batch.inputs, latest_.begin()).out);
    return {std::move(batch), latest_.first(count)};
  }

 private:
  std::span<float> next_, latest_;
};

}  // namespace phasecast::learn
