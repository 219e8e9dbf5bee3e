#pragma once

#include <string>
#include <vector>

#include "campaign/plan/study.hpp"

namespace phasecast::campaign {

/// One model on one point: a curve of a chart, a row of a table.
struct Line {
  std::string label;
  std::vector<const Case*> cases;  ///< One, or one for each leap.

  const Case& first() const { return *cases.front(); }
};

/// The lines that a study shows together.
struct Panel {
  std::string title;
  std::vector<Line> lines;
};

/// Groups a study's cases by their protocol and, unless `combine`, their data, into panels of few enough lines to tell
/// apart.
std::vector<Panel> arrange(const Study& study, bool combine);

inline bool has_leaps(const Study& study) { return study.cases.front().leap > 0; }

}  // namespace phasecast::campaign
