#pragma once

#include <string>
#include <vector>

#include "core/store/shard.hpp"

namespace phasecast::importing {

/// Gathers the signs that the files were misdescribed, or will not serve for everything.
class Doubts {
 public:
  void see(const Frame& frame, bool first_of_trajectory);
  void see(const Shard& shard, const std::string& source);

  /// Prints each kind of sign once, on standard error.
  void warn() const;

 private:
  std::vector<double> first_means_;
  double drift_ = 0;
  std::string rising_, uneven_;  ///< The first trajectory of each sort.
};

}  // namespace phasecast::importing
