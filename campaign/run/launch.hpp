#pragma once

#include <string>
#include <vector>

#include "campaign/plan/campaign.hpp"
#include "campaign/run/process.hpp"

namespace phasecast::campaign {

/// A program that PhaseCast runs: the one that the build found, else the one among the dependencies, else that on PATH.
std::filesystem::path find_tool(const std::string& name, const char* found_by_build);

/// The command that runs `phasecast ARGUMENTS` with these ranks and threads. Several ranks are started by
/// `launcher`, which is given `-n RANKS`; if it is empty, by mpirun on this machine.
Command launch(const std::vector<std::string>& arguments, Resources resources, const std::filesystem::path& log,
               const std::vector<std::string>& launcher = {});

/// Keeps the job, srun or mpirun that started this process, if any, from claiming its children and their jobs.
void forget_launcher();

/// Refuses tasks whose worker was not built.
void check_workers(const TaskGraph& tasks);

/// Refuses tasks of several ranks if there is no mpirun.
void check_mpirun(const TaskGraph& tasks);

enum class Thoroughness {
  sample,  ///< A few small points, on one rank: quick for any campaign.
  all      ///< Every point, on its own ranks.
};

/// Has the solver try the unfinished points whose faults only it can find, such as an unstable step or a bad formula.
void check_simulations(const Campaign& campaign, const std::vector<bool>& finished, Thoroughness thoroughness);

}  // namespace phasecast::campaign
