#include "campaign/slurm/site_form.hpp"

#include "campaign/plan/task.hpp"

namespace phasecast::campaign::slurm {
namespace {

using namespace form;

constexpr double most = 1 << 20;

Keys job_keys() {
  const Form lines = one_or_many(text());
  return {
      {"partition", text(), "For sbatch"},
      {"account", text(), "For sbatch"},
      {"memory_per_core", text(), "For sbatch, such as 2G"},
      {"options", lines, "More long options of sbatch, such as --qos=long"},
      {"modules", lines, "Modules to load before the work"},
      {"setup", lines, "Shell commands to run before the work"},
      {"environment", map({}, text()), "Variables to set"},
      {"launcher", lines, "The words that start ranks, such as [srun, --mpi=pmix]"},
      {"cores_per_node", count(most), "The cores of a node"},
      {"cores_per_pack", count(most), "The cores of a job of one-rank tasks"},
      {"gpus_per_node", integer({.lowest = 0, .highest = 1024}),
       "For training; under stages.simulate, for simulations"},
      {"time", text(), "Each job's limit, as SLURM writes it"},
      {"warning_seconds", integer({.lowest = 10, .highest = 65535}), "How long before the limit a job checkpoints"},
      {"pack_seconds", number(non_negative), "An array has no more jobs than it can keep busy for this long"},
      {"checkpoint_seconds", number({.lowest = 0, .highest = 1e9}), "Between checkpoints"},
  };
}

}  // namespace

Form site_form() {
  const Form job = map(job_keys());
  Keys stages;
  for (const std::string_view stage : stage_names) stages.push_back({std::string(stage), job, "For this stage alone"});
  stages.push_back({"report", job, "For the report's job alone"});
  return map(joined({job.keys,
                     {{"max_array", count(most), "The most jobs in an array"},
                      {"max_running", count(most), "The most jobs of an array that run at once"},
                      {"max_jobs", count(most), "The most jobs that you may have in the queue"},
                      {"stages", map(stages), "Keys that differ between stages"}}}));
}

}  // namespace phasecast::campaign::slurm
