#include "solver/device/stages.hpp"

#include <algorithm>

namespace phasecast::device {

static_assert(Geometry::ghosts == Stage::reach);

void run_stages(Domain& domain, const LinearSystem& system, std::vector<Solve> solves) {
  // The longest plans come first, so those that still run are always the first few.
  std::ranges::stable_sort(solves, std::greater{}, [](const Solve& solve) { return solve.plan->stages.size(); });
  std::vector<Vector<float, 2>> coefficients;
  for (const Solve& solve : solves) {
    domain.fill_ghosts(solve.stage.system, system.arrays(), Stage::reach - 1);
    for (const auto& [momentum, weight] : solve.plan->stages) {
      coefficients.push_back({static_cast<float>(momentum), static_cast<float>(weight)});
    }
  }
  const Vector<float, 2>* next = domain.plans.upload(coefficients);
  std::vector<StageJob> table;
  for (const Solve& solve : solves) {
    table.push_back({solve.stage, next});
    next += solve.plan->stages.size();
  }
  const StageJob* const jobs = domain.jobs.upload(table);

  for (std::size_t number = 0; !solves.empty();) {
    if (number > 0 && domain.is_cut()) {
      for (const Solve& solve : solves) domain.fill_ghosts(solve.iterate(number), system.fields, Stage::reach);
    }
    run_stage(domain, system, jobs, static_cast<int>(solves.size()), static_cast<int>(number++));
    while (!solves.empty() && solves.back().plan->stages.size() == number) solves.pop_back();
  }
}

}  // namespace phasecast::device
