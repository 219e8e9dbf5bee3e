#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "campaign/run/queue.hpp"

namespace phasecast::campaign {
namespace {

TaskGraph random_graph(std::mt19937& random, int most_ranks, int most_inputs) {
  TaskGraph tasks;
  for (std::size_t index = 0; index < 200; ++index) {
    Task task{.label = "", .job = std::to_string(index)};
    task.resources.ranks = 1 + static_cast<int>(random() % most_ranks);
    task.core_seconds = std::exponential_distribution(1.0)(random);
    for (auto inputs = random() % (most_inputs + 1); index > 0 && inputs > 0; --inputs)
      task.inputs.push_back(random() % index);
    tasks.add(task);
  }
  return tasks;
}

/// Runs the queue on a simulated clock, failing the task `doomed`. Returns the time taken.
double drain(const TaskGraph& tasks, std::vector<bool>& finished, int cores, TaskIndex doomed) {
  TaskQueue queue(tasks, finished, cores);
  std::multimap<double, TaskIndex> running;
  for (double now = 0;;) {
    while (const std::optional<TaskIndex> task = queue.take(cores)) {
      EXPECT_FALSE(finished[*task]);
      for (const TaskIndex input : tasks[*task].inputs) EXPECT_TRUE(finished[input]);
      EXPECT_GE(cores -= queue.cores_of(*task), 0);
      running.emplace(now + tasks[*task].core_seconds / queue.cores_of(*task), *task);
    }
    if (running.empty()) return now;
    const auto ended = running.extract(running.begin());
    now = ended.key();
    cores += queue.cores_of(ended.mapped());
    if (ended.mapped() == doomed) continue;
    finished[ended.mapped()] = true;
    queue.finish(ended.mapped());
  }
}

TEST(TaskQueue, AFailureStopsOnlyItsDependentsAndASecondRunDoesTheRest) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    std::mt19937 random(seed);
    const TaskGraph tasks = random_graph(random, 5, 2);
    const TaskIndex doomed = random() % 50;
    std::vector<bool> finished(tasks.size());
    drain(tasks, finished, 3, doomed);
    for (TaskIndex task = 0; task < tasks.size(); ++task) {
      const bool ready = std::ranges::all_of(tasks[task].inputs, [&](TaskIndex input) { return finished[input]; });
      EXPECT_EQ(finished[task], ready && task != doomed) << "seed " << seed;
    }
    drain(tasks, finished, 3, tasks.size());
    EXPECT_EQ(std::ranges::count(finished, false), 0);
  }
}

TEST(TaskQueue, UnevenTasksKeepTheCoresBusy) {
  for (unsigned seed = 0; seed < 5; ++seed) {
    std::mt19937 random(seed);
    const TaskGraph tasks = random_graph(random, 2, 0);
    double work = 0;
    for (const Task& task : tasks) work += task.core_seconds;
    std::vector<bool> finished(tasks.size());
    EXPECT_GT(work / (8 * drain(tasks, finished, 8, tasks.size())), 0.97);
  }
}

}  // namespace
}  // namespace phasecast::campaign
