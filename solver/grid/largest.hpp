#pragma once

#include "core/physics/pointwise.hpp"

namespace phasecast {

/// The largest of some magnitudes, in which NaN beats all. It compares bit patterns, which vectorises.
class Largest {
 public:
  PHASECAST_POINTWISE void note(float value) { bits_ = larger(same_bits<std::int32_t>(value) & 0x7fffffff, bits_); }
  PHASECAST_POINTWISE void merge(const Largest& other) { note(same_bits<float>(other.bits_)); }

  /// NaN reads as infinity, so that MPI_MAX keeps it.
  double value() const { return std::isnan(same_bits<float>(bits_)) ? INFINITY : same_bits<float>(bits_); }

 private:
  std::int32_t bits_ = 0;
};

}  // namespace phasecast
