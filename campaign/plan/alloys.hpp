#pragma once

#include <string>
#include <vector>

#include "campaign/plan/campaign.hpp"

namespace phasecast::campaign {

/// What linear stability says of one point, in words.
struct AlloyOutlook {
  std::string wavelength;
  std::string box;  ///< Its shortest side, in wavelengths.
  std::string separation;
  std::string concern;  ///< Empty if it separates within its run, with room for a pattern.
};
AlloyOutlook outlook_of(const Point& point);

/// A table of the points' outlooks, with at most `most_rows` of them: first those of concern.
std::string describe_alloys(const Campaign& campaign, std::size_t most_rows);

/// A sentence for each entry of `models` that has alloys which do not separate within its training times.
std::vector<std::string> unseparated_training(const Campaign& campaign);

}  // namespace phasecast::campaign
