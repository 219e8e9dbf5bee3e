#include "campaign/slurm/batches.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>
#include <numeric>
#include <queue>
#include <tuple>

#include "core/error.hpp"
#include "core/room.hpp"

namespace phasecast::campaign::slurm {
namespace {

using Members = std::vector<TaskIndex>;

template <class Number>
Number divided_up(Number count, Number part) {
  return (count + part - 1) / part;
}

/// By the length of the chain of unfinished tasks that they wait for, so that inputs come first.
std::vector<Members> group_tasks(const TaskGraph& tasks, const std::vector<Need>& needs) {
  std::vector<int> depths(tasks.size());
  std::map<std::tuple<int, Stage, Resources>, Members> groups;
  for (TaskIndex index = 0; index < tasks.size(); ++index) {
    if (!needs[index].submit && needs[index].array.empty()) continue;
    const Task& task = tasks[index];
    depths[index] = 1;
    for (const TaskIndex input : task.inputs) depths[index] = std::max(depths[index], depths[input] + 1);
    if (needs[index].submit) groups[{depths[index], task.stage, task.resources}].push_back(index);
  }
  std::vector<Members> ordered;
  ordered.reserve(groups.size());
  for (auto& [key, members] : groups) ordered.push_back(std::move(members));
  return ordered;
}

int slots_for(const Task& task, const JobSettings& settings) {
  if (task.resources.threads > settings.cores_per_node) {
    throw InputError(fmt::format("{}: threads is {}, but the site's cores_per_node is {}", task.description(),
                                 task.resources.threads, settings.cores_per_node));
  }
  if (task.resources.gpu && settings.gpus_per_node == 0) {
    throw InputError(
        fmt::format("{}: device is gpu, but the site has no stages.simulate.gpus_per_node", task.description()));
  }
  if (task.resources.ranks > 1 || settings.gpus_per_node > 0) return 1;
  return std::max(1, settings.cores_per_pack / task.resources.threads);
}

/// From sbatch's form: mebibytes, or with the suffix K, M, G or T. Nothing, or 0, is no limit.
double memory_per_core(const JobSettings& settings) {
  char* suffix = nullptr;
  const double number = std::strtod(settings.memory_per_core.c_str(), &suffix);
  const std::size_t unit = std::string_view("KMGT").find(static_cast<char>(std::toupper(*suffix)));
  return number > 0 ? number * std::pow(1024, unit == std::string_view::npos ? 2 : unit + 1) : INFINITY;
}

/// A cluster may give a job more cores than it asks for, and their memory too, but no more than its nodes have.
void check_memory(const TaskGraph& tasks, const Members& members, const Batch& batch) {
  const Task& largest = tasks[std::ranges::max(members, {}, [&](TaskIndex index) { return tasks[index].memory; })];
  const JobSettings& settings = *batch.settings;
  if (largest.stage == Stage::train && settings.gpus_per_node > 0) return;
  const double per_core = memory_per_core(settings);
  require_memory(
      largest.memory, largest.description(), "raise that, or give it more ranks",
      {per_core * settings.cores_per_node * batch.nodes(), "with the site's memory_per_core its nodes allow"});
  if (largest.memory <= per_core * batch.cores()) return;
  fmt::print(stderr,
             "phasecast: warning: {} needs at least {} of memory, but its job asks for {}; see memory_per_core\n",
             largest.description(), format_bytes(largest.memory), format_bytes(per_core * batch.cores()));
}

/// As many jobs as the tasks can fill, unless each would end too soon to be worth its wait in the queue.
std::size_t useful_jobs(const TaskGraph& tasks, const Members& members, const Batch& batch, const Site& site) {
  double seconds = 0;
  for (const TaskIndex index : members) seconds += tasks[index].core_seconds / batch.cores();
  const std::size_t at_once = batch.resources.shares_a_worker() ? most_tasks_a_worker : batch.slots;
  const std::size_t most = std::min<std::size_t>(divided_up(members.size(), at_once), site.max_array);
  const double least_work = batch.settings->pack_seconds;
  if (seconds >= least_work * static_cast<double>(most)) return most;
  return std::max<std::size_t>(1, static_cast<std::size_t>(seconds / least_work));
}

/// The longest task goes to the share with the least work, and so on.
void deal(const TaskGraph& tasks, Members members, std::size_t jobs, Batch& batch) {
  std::ranges::stable_sort(members, std::greater(), [&](TaskIndex index) { return tasks[index].core_seconds; });
  using Load = std::pair<double, std::size_t>;
  std::priority_queue<Load, std::vector<Load>, std::greater<>> loads;
  for (std::size_t job = 0; job < jobs; ++job) loads.emplace(-1, job);
  batch.shares.resize(jobs);
  std::size_t largest = 0;
  for (const TaskIndex index : members) {
    const auto [seconds, job] = loads.top();
    loads.pop();
    loads.emplace(std::max(seconds, 0.0) + tasks[index].core_seconds, job);
    batch.shares[job].push_back(index);
    largest = std::max(largest, batch.shares[job].size());
  }
  batch.slots = static_cast<int>(std::min<std::size_t>(batch.slots, largest));
}

}  // namespace

int Batch::nodes() const {
  int ranks_per_node = settings->cores_per_node / resources.threads;
  if (settings->gpus_per_node > 0) ranks_per_node = std::min(ranks_per_node, settings->gpus_per_node);
  return divided_up(resources.ranks, ranks_per_node);
}

std::size_t Batch::tasks() const {
  return std::transform_reduce(shares.begin(), shares.end(), std::size_t{0}, std::plus(), std::ranges::size);
}

std::vector<Batch> arrange_batches(const TaskGraph& tasks, const std::vector<Need>& needs, const Site& site,
                                   std::size_t most_jobs) {
  const std::vector<Members> groups = group_tasks(tasks, needs);
  if (groups.size() + 1 > most_jobs) {
    throw InputError(fmt::format("the campaign needs at least {} jobs, but max_jobs ({}) leaves room for {}",
                                 groups.size() + 1, site.max_jobs, most_jobs));
  }
  std::vector<Batch> batches;
  std::vector<std::size_t> jobs, batch_of(tasks.size());
  std::map<Stage, int> counts;
  Batch report{.name = std::string(report_batch), .settings = &site.report, .shares = {{}}};
  for (const Members& members : groups) {
    const Task& first = tasks[members.front()];
    Batch batch{std::string(first.stage_name()), &site.of(first.stage), first.resources,
                slots_for(first, site.of(first.stage))};
    if (const int count = ++counts[first.stage]; count > 1) batch.name += fmt::format("-{}", count);
    for (const TaskIndex index : members) {
      batch_of[index] = batches.size();
      for (const TaskIndex input : tasks[index].inputs) {
        if (needs[input].submit) batch.after.insert(batch_of[input]);
        if (!needs[input].array.empty()) batch.after_arrays.insert(needs[input].array);
      }
    }
    jobs.push_back(useful_jobs(tasks, members, batch, site));
    report.after.insert(batches.size());
    batches.push_back(std::move(batch));
  }
  for (std::size_t total = std::reduce(jobs.begin(), jobs.end()) + 1; total > most_jobs; --total) {
    --*std::ranges::max_element(jobs);
  }
  for (std::size_t i = 0; i < batches.size(); ++i) {
    deal(tasks, groups[i], jobs[i], batches[i]);
    check_memory(tasks, groups[i], batches[i]);
  }
  for (const Need& need : needs) {
    if (!need.array.empty()) report.after_arrays.insert(need.array);
  }
  batches.push_back(std::move(report));
  return batches;
}

}  // namespace phasecast::campaign::slurm
