#pragma once

#include <span>

namespace phasecast::learn {

/// The exchange of gradients between the ranks of a data-parallel training.
class Reducer {
 public:
  virtual ~Reducer() = default;

  /// Replaces each value by its sum over the ranks, with the same bits on all of them. Collective.
  virtual void sum(std::span<float> gradients) = 0;

  /// Gives every rank the first one's values. Collective.
  virtual void agree(std::span<float> values) = 0;
};

}  // namespace phasecast::learn
