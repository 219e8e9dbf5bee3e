#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/geometry.hpp"

namespace phasecast::learn {

/// The windows of one global batch, by their numbers.
using Selection = std::vector<Index>;

/// Deals windows into batches of one grid size each, with no padding and no repeats. An epoch is a
/// function of the seed and its number, so the count of updates is all the state there is.
class Sampler {
 public:
  /// `sizes` holds each window's grid size.
  Sampler(std::span<const Extents> sizes, int batch, std::int64_t seed);

  std::int64_t batches_per_epoch() const { return batches_; }

  /// Counting from 0.
  std::vector<Selection> epoch(std::int64_t number) const;

 private:
  std::vector<Selection> groups_;
  int batch_;
  std::int64_t seed_;
  std::int64_t batches_ = 0;
};

/// One rank's part of a batch. It is empty for some ranks when they outnumber the windows.
Selection share(const Selection& batch, int rank, int ranks);

}  // namespace phasecast::learn
