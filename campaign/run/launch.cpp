#include "campaign/run/launch.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "campaign/tools/sample.hpp"
#include "campaign/workers.hpp"
#include "core/files.hpp"

namespace phasecast::campaign {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t sampled_points = 8;
constexpr Index most_sampled_cells = 1 << 22;

bool needs_the_solvers_check(const Point& point, Thoroughness thoroughness) {
  const SimulationConfig& config = point.config;
  const bool doubtful = config.stepping.method != Method::adaptive || config.initial.composition.empty();
  return thoroughness == Thoroughness::all ? doubtful || point.resources.ranks > 1
                                           : doubtful && config.grid.cells() <= most_sampled_cells;
}

void check_simulation(const Task& task, Resources resources) {
  std::string name = fs::temp_directory_path() / "phasecast-check-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw InputError(system_failure("create", name));
  const fs::path folder = name, job = folder / "job.json", log = folder / "log.txt";
  write_file(job, task.job);
  const int code =
      wait_for(start(launch({"simulate", job, "--out", folder / "out.h5", "--check"}, resources, log))).exit_code;
  std::string cause = failure_cause(log, 0, code);
  fs::remove_all(folder);
  if (cause.starts_with(name)) cause.erase(0, cause.find(": ", name.size()) + 2);
  if (code == 0) return;
  throw Error(fmt::format("data: {}: {}", task.label, cause),
              code == static_cast<int>(ExitCode::bad_input) ? ExitCode::bad_input : ExitCode::failure);
}

fs::path mpirun() { return find_tool("mpirun", PHASECAST_MPIRUN); }

}  // namespace

fs::path find_tool(const std::string& name, const char* found_by_build) {
  for (const fs::path& path : {fs::path(found_by_build), dependencies_folder() / "bin" / name}) {
    if (access(path.c_str(), X_OK) == 0) return path;
  }
  if (const std::optional<fs::path> path = find_program(name)) return fs::absolute(*path);
  throw InputError(fmt::format("{} is missing; install it, or load its module, so that it is on PATH", name));
}

Command launch(const std::vector<std::string>& arguments, Resources resources, const fs::path& log,
               const std::vector<std::string>& launcher) {
  const std::string threads = std::to_string(resources.threads), ranks = std::to_string(resources.ranks);
  Command command{{}, log, {{"OMP_NUM_THREADS", threads}, {"MKL_NUM_THREADS", threads}, {"OMP_PROC_BIND", "false"}}};
  // Tasks are scheduled by cores, so with `auto` all trainings would crowd onto the first GPU.
  if (const char* device = std::getenv("PHASECAST_DEVICE"); device == nullptr || *device == '\0') {
    command.environment.emplace_back("PHASECAST_DEVICE", "cpu");
  }
  if (resources.ranks > 1) command.environment.emplace_back("PHASECAST_RANKS", ranks);
  if (resources.ranks > 1 && !launcher.empty()) {
    command.arguments = launcher;
    command.arguments.insert(command.arguments.end(), {"-n", ranks});
  } else if (resources.ranks > 1) {
    // Left to bind, every mpirun would choose the same cores. On Ctrl-C it would kill its ranks before they checkpoint.
    command.arguments = {mpirun(), "--bind-to", "none", "--oversubscribe", "--host", "localhost:" + ranks, "-n", ranks};
    command.shielded = true;
    command.environment.insert(command.environment.end(), {{"OMPI_ALLOW_RUN_AS_ROOT", "1"},
                                                           {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"},
                                                           {"OMPI_MCA_pml", "ob1"},
                                                           {"OMPI_MCA_btl", "^tcp,openib,ofi,uct"},
                                                           {"OMPI_MCA_mpi_yield_when_idle", "1"}});
  }
  command.arguments.push_back(driver_path());
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
  return command;
}

void forget_launcher() {
  unset_variables({"SLURM_", "PMI_", "PMIX_RANK", "PMIX_NAMESPACE", "PMIX_SERVER_", "OMPI_COMM_WORLD_"},
                  {"SLURM_CONF", "SLURM_CLUSTERS", "SLURM_JWT", "SLURM_MPI_TYPE"});
}

void check_workers(const TaskGraph& tasks) {
  worker_path(Worker::solver);
  if (std::ranges::any_of(tasks, [](const Task& task) { return task.resources.gpu; })) worker_path(Worker::gpu);
  if (std::ranges::count(tasks, Stage::train, &Task::stage) > 0) worker_path(Worker::learn);
}

void check_mpirun(const TaskGraph& tasks) {
  if (std::ranges::any_of(tasks, [](const Task& task) { return task.resources.ranks > 1; })) mpirun();
}

void check_simulations(const Campaign& campaign, const std::vector<bool>& finished, Thoroughness thoroughness) {
  std::vector<const Task*> doubtful;
  for (const Point& point : campaign.data.points) {
    const TaskIndex task = point.trajectories.front().task;
    if (!finished[task] && !point.is_stored && needs_the_solvers_check(point, thoroughness))
      doubtful.push_back(&campaign.tasks[task]);
  }
  const bool all = thoroughness == Thoroughness::all;
  for (const std::size_t index : spread(doubtful.size(), all ? doubtful.size() : sampled_points)) {
    check_simulation(*doubtful[index], all ? doubtful[index]->resources : Resources{});
  }
}

}  // namespace phasecast::campaign
