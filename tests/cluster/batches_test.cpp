#include "campaign/slurm/batches.hpp"

#include <gmock/gmock.h>

#include <map>
#include <random>

#include "campaign/slurm/client.hpp"

namespace phasecast::campaign::slurm {
namespace {

TEST(Batches, EveryMissingTaskIsInOneJobThatFollowsItsInputs) {
  for (unsigned seed = 0; seed < 30; ++seed) {
    std::mt19937 random(seed);
    TaskGraph tasks;
    std::vector<Need> needs;
    for (std::size_t index = 0; index < 300; ++index) {
      Task task{.stage = static_cast<Stage>(random() % 4), .label = "", .job = std::to_string(index)};
      task.resources = {1 + static_cast<int>(random() % 2) * 39, 1 + static_cast<int>(random() % 2)};
      task.core_seconds = std::exponential_distribution(1e-4)(random);
      for (auto inputs = random() % 2; index > 0 && inputs > 0; --inputs) task.inputs.push_back(random() % index);
      tasks.add(task);
      needs.push_back(random() % 4 > 0 ? Need{.submit = true}
                                       : Need{.array = random() % 2 > 0 ? std::to_string(index) : ""});
    }
    Site site;
    site.max_array = 1 + static_cast<int>(random() % 9);
    const std::vector<Batch> batches = arrange_batches(tasks, needs, site, 100);

    std::map<TaskIndex, std::size_t> batch_of;
    std::size_t jobs = 0;
    for (std::size_t i = 0; i < batches.size(); ++i) {
      const Batch& batch = batches[i];
      jobs += batch.shares.size();
      EXPECT_LE(batch.shares.size(), site.max_array);
      EXPECT_LE(batch.cores(), batch.nodes() * batch.settings->cores_per_node);
      for (const auto& share : batch.shares) {
        EXPECT_EQ(share.empty(), batch.name == report_batch);
        for (const TaskIndex task : share) {
          EXPECT_TRUE(needs[task].submit && batch_of.emplace(task, i).second);
          EXPECT_EQ(tasks[task].resources, batch.resources);
          for (const TaskIndex input : tasks[task].inputs) {
            EXPECT_TRUE(!needs[input].submit || (batch_of.at(input) < i && batch.after.contains(batch_of.at(input))));
            EXPECT_TRUE(needs[input].array.empty() || batch.after_arrays.contains(needs[input].array));
          }
        }
      }
    }
    EXPECT_EQ(batch_of.size(), std::ranges::count(needs, true, &Need::submit));
    EXPECT_EQ(batches.back().after.size(), batches.size() - 1);
    EXPECT_LE(jobs, 100);
  }
}

TEST(Batches, ShortTasksShareJobsAndTrainingHasARankForEachGpu) {
  TaskGraph tasks;
  for (int index = 0; index < 10'000; ++index)
    tasks.add({.label = "", .job = std::to_string(index), .core_seconds = 1});
  tasks.add({.stage = Stage::train, .label = "", .job = "train", .inputs = {0}, .resources = {10, 2}});
  Site site;
  site.stages[static_cast<int>(Stage::train)].gpus_per_node = 4;
  const std::vector<Batch> batches =
      arrange_batches(tasks, std::vector(tasks.size(), Need{.submit = true}), site, 1000);
  ASSERT_EQ(batches.size(), 3);
  EXPECT_THAT(batches[0].shares, testing::AllOf(testing::SizeIs(5), testing::Each(testing::SizeIs(2000))));
  EXPECT_EQ(batches[0].cores(), 32);
  EXPECT_EQ(batches[1].nodes(), 3);
}

TEST(Client, ReadsSlurmsTimeLimits) {
  const std::map<std::string, int> times{{"5", 300},     {"5:30", 330},     {"4:05:06", 14706},
                                         {"1-2", 93600}, {"1-2:03", 93780}, {"1-02:03:04", 93784}};
  for (const auto& [text, seconds] : times) EXPECT_EQ(parse_time(text), seconds);
  for (const char* text : {"", "infinite", "4h", "-1", "1:", "1:2:3:4", "1:2-3", "99999999999"})
    EXPECT_FALSE(parse_time(text));
}

}  // namespace
}  // namespace phasecast::campaign::slurm
