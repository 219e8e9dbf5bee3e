#pragma once

#include <memory>
#include <vector>

#include "learn/forecast/course.hpp"

namespace phasecast::learn {

/// The mean of several courses, each of which goes on from its own frames.
class Ensemble final : public Course {
 public:
  explicit Ensemble(std::vector<std::unique_ptr<Course>> members) : members_(std::move(members)) {}

  Frame at(double lead) override;

  /// Each member's under "members", and under "spread" each frame's variance over them, averaged over the cells.
  Json counts() const override;

 private:
  std::vector<std::unique_ptr<Course>> members_;
  std::vector<double> spread_;
};

}  // namespace phasecast::learn
