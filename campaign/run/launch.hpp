#pragma once

#include <string>
#include <vector>

#include "campaign/plan/campaign.hpp"
#include "campaign/run/process.hpp"

namespace phasecast::campaign {

/// The command that runs `phasecast ARGUMENTS` with these ranks and threads on this machine.
Command launch(const std::vector<std::string>& arguments, Resources resources, const std::filesystem::path& log);

/// Refuses tasks whose worker or launcher this machine lacks.
void check_programs(const TaskGraph& tasks);

enum class Thoroughness {
  sample,  ///< A few points, on one rank: quick for any campaign.
  all      ///< Every point, on its own ranks.
};

/// Has the solver try the unfinished points whose faults only it can find, such as an unstable step or a bad formula.
void check_simulations(const Campaign& campaign, const std::vector<bool>& finished, Thoroughness thoroughness);

}  // namespace phasecast::campaign
