#include <gtest/gtest.h>

#include <set>

#include "campaign/plan/campaign.hpp"
#include "core/config/load.hpp"
#include "tests/support/errors.hpp"

namespace phasecast::campaign {
namespace {

using test::refuses;
using testing::ElementsAre;
using Assignments = std::vector<std::string>;

constexpr const char* example = R"(
data:
  alloys:
    simulation: {time: {end: 200}}
    sweep:
      initial.composition: [{A: 0.25, B: 0.25}, {A: 0.3, B: 0.3}]
      grid.size: [[16, 16], [24, 16]]
    split: {train: 2, valid: 1, test: 1}
models:
  cells:
    data: alloys
    training: {to: 100}
    sweep: {network.cell: [gru, lstm]}
    seeds: 2
studies:
  ahead: {kind: one_step, from: 100, every: 20}
)";

Setting settings(const Assignments& assignments) {
  return apply_overrides(parse_settings(example, "c.yaml"), assignments);
}

std::set<std::string> ids(const Assignments& assignments, Stage stage) {
  const Campaign campaign(settings(assignments));
  std::set<std::string> found;
  for (const Task& task : campaign.tasks) {
    if (task.stage == stage) found.insert(task.id);
  }
  return found;
}

/// The simulations, trainings and evaluations that an edit adds.
std::vector<std::size_t> added_by(const Assignments& edit) {
  std::vector<std::size_t> counts;
  for (const Stage stage : {Stage::simulate, Stage::train, Stage::evaluate}) {
    std::set<std::string> after = ids(edit, stage);
    for (const std::string& id : ids({}, stage)) after.erase(id);
    counts.push_back(after.size());
  }
  return counts;
}

auto planning(const Assignments& assignments) {
  return [assignments] { const Campaign campaign(settings(assignments)); };
}

TEST(Plan, ExpandsSweepsSplitsAndSeeds) {
  EXPECT_EQ(ids({}, Stage::simulate).size(), 4 * 4);
  EXPECT_EQ(ids({}, Stage::summarise).size(), 2);
  EXPECT_EQ(ids({}, Stage::train).size(), 2 * 2);
  EXPECT_EQ(ids({}, Stage::evaluate).size(), 2 * 2 * 4);
}

TEST(Plan, AnEditAddsOnlyTheTasksThatItChanges) {
  EXPECT_THAT(added_by({"title=Other", "data.alloys.label=X", "models.cells.ranks=3"}), ElementsAre(0, 0, 0));
  EXPECT_THAT(added_by({"data.alloys.simulation.initial.noise=1e-2", "models.cells.training.epochs=25"}),
              ElementsAre(0, 0, 0));
  EXPECT_THAT(added_by({"studies.ahead.every=30"}), ElementsAre(0, 0, 16));
  EXPECT_THAT(added_by({"models.cells.seeds=3"}), ElementsAre(0, 2, 8));
  EXPECT_THAT(added_by({"data.alloys.split.test=2"}), ElementsAre(4, 0, 16));
  EXPECT_THAT(added_by({"data.alloys.split.train=3"}), ElementsAre(4, 4, 16));
  EXPECT_THAT(added_by({"data.alloys.simulation.model.chi.AB=3.4"}), ElementsAre(16, 4, 16));
}

TEST(Plan, EntriesWithEqualSettingsShareTheirTasks) {
  EXPECT_THAT(added_by({"data.twin={simulation: {time: {end: 200}, grid: {size: [16, 16]}}}",
                        "models.twin={data: alloys, training: {to: 100}}"}),
              ElementsAre(0, 0, 0));
}

TEST(Plan, HeldOutPointsAreOnlyTested) {
  const Campaign campaign(
      settings({"data.alloys.hold_out=[{grid.size: [24, 16]}, {initial.composition: {B: .30, A: 3e-1}}]"}));
  std::vector<std::size_t> sizes;
  sizes.reserve(campaign.data.points.size());
  for (const Point& point : campaign.data.points)
    sizes.push_back(point.trajectories.size() - point.in(Split::test).size());
  EXPECT_THAT(sizes, ElementsAre(3, 0, 0, 0));
  EXPECT_EQ(campaign.tasks[campaign.models.front().replicas.front().task].inputs.size(), 3);
  EXPECT_EQ(campaign.studies.front().cases.size(), 2 * 4);
  EXPECT_EQ(campaign.data.well_files.at("data/alloys/24x16/stats.yaml"),
            campaign.data.well_files.at("data/alloys/16x16/stats.yaml"));
}

TEST(Plan, RefusesAnUnevenLastFrame) {
  EXPECT_THAT(planning({"data.alloys.simulation.time.end=204"}), refuses("time.end", "evenly spaced", "200"));
}

TEST(Plan, NoSeedOrTrajectoryIsInTwoSplits) {
  EXPECT_THAT(planning({"data.alloys.split={train: [1, 2], test: [2]}"}), refuses("seed 2", "train", "test"));
  EXPECT_THAT(planning({"data.more={split: {test: [1]}}"}), refuses("data.more.split", "seed 1", "data.alloys"));
  EXPECT_THAT(planning({"data.alloys.simulation.initial.noise=0"}), refuses("noiseless"));
  EXPECT_THAT(planning({"data.alloys.simulation.initial.seed=4"}), refuses("takes its seeds from its split"));
  EXPECT_THAT(planning({"data.more={sweep: {initial.composition: [{A: 0.25}, {B: 0.25}]}}"}),
              refuses("one simulation"));
}

TEST(Plan, SameTrajectoryTestsOnlyAfterTheTrainingTimes) {
  const std::string protocol = "studies.ahead={kind: rollout, protocol: same_trajectory}";
  const Campaign campaign(settings({protocol}));
  const Case& test = campaign.studies.front().cases.front();
  EXPECT_EQ(test.times.front(), 100);
  EXPECT_EQ(test.trajectories.front().split, Split::train);
  EXPECT_THAT(planning({protocol, "studies.ahead.from=80"}), refuses("trained on t = 90"));
  EXPECT_THAT(planning({protocol, "models.cells.training={}"}), refuses("training.to"));
  const std::string tuned =
      "models.tuned={data: alloys, start_from: {name: cells, network.cell: gru}, training: {to: 50}}";
  EXPECT_THAT(planning({protocol, tuned, "studies.ahead.models=tuned", "studies.ahead.from=60"}),
              refuses("trained on t = 70"));
}

TEST(Plan, ATrajectoryIsTheSameWhicheverTimesItStores) {
  EXPECT_THAT(planning({"data.longer={simulation: {grid: {size: [16, 16]}, time: {end: 300}}}",
                        "studies.ahead={kind: rollout, protocol: same_trajectory, data: longer, from: 50}"}),
              refuses("trained on t = 60"));
}

TEST(Plan, AStudysCasesStartTogether) {
  const Campaign campaign(
      settings({"models.cells.sweep={network.interval: [10, 30]}", "studies.ahead={kind: rollout}"}));
  for (const Case& test : campaign.studies.front().cases) EXPECT_EQ(test.from, 30);
}

TEST(Plan, FineTuningStartsFromTheParentsOwnSeed) {
  const std::string tuned = "models.tuned={data: alloys, start_from: {name: cells, network.cell: gru}, seeds: [2]}";
  const Campaign campaign(settings({tuned}));
  EXPECT_EQ(campaign.models.back().network.cell, learn::Cell::gru);
  EXPECT_EQ(campaign.tasks[campaign.models.back().replicas.front().task].inputs.back(),
            campaign.models.front().replicas[1].task);
  EXPECT_THAT(planning({tuned, "models.tuned.seeds=3"}), refuses("has no seed 3"));
  EXPECT_THAT(planning({tuned, "models.tuned.start_from=cells"}), refuses("names 2 models"));
  EXPECT_THAT(planning({tuned, "models.tuned.network.hidden=8"}), refuses("other layers"));
}

TEST(Plan, RefusesWhatWouldFailLater) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {"modls={}", "did you mean 'models'"},
      {"data.alloys.sweep={grid.sise: [[8, 8]]}", "did you mean 'size'"},
      {"data.alloys.sweep={grid: {size: [[8, 8]]}}", "with dots"},
      {"data.alloys.sweep={model.chi.AB: [3, 3.0]}", "repeats"},
      {"data.alloys.sweep={initial.composition.A: [0.2, 0.9]}", "simplex"},
      {"data.alloys.hold_out={grid.size: [32, 32]}", "not among the swept values"},
      {"data.alloys.hold_out={grid.size: [[16, 16], [24, 16]]}", "no training trajectory"},
      {"data.alloys.split={train: 100000}", "the limit is"},
      {"data.alloys.split={train: 1}", "no test trajectory"},
      {"data.more={simulation: {initial: {file: absent.npy}}}", "absent.npy"},
      {"data={../up: {}}", "a name is"},
      {"models.cells.data=aloys", "did you mean 'alloys'"},
      {"models.cells.sweep={epochs: [1]}", "no section epochs"},
      {"models.cells.network.interval=15", "no 3 frames lie 15 apart"},
      {"models.cells.training.freeze=[encoder]", "needs start_from"},
      {"studies.ahead.from=105", "t = 105"},
      {"studies.ahead.to=300", "t = 210"},
      {"studies.ahead.show=50", "no result at t = 50"},
      {"studies.ahead.leaps=2", "unknown key"},
      {"studies.ahead={kind: rollout, steps: 50}", "ahead.steps"},
      {"studies.ahead={kind: rollout, metrics: skill, bound: 0.5}", "must be an error"},
      {"studies.ahead={kind: alternation, steps: 3, leaps: 3}", "nothing to do"},
      {"claims=[{says: x, study: ahead, above: 2, below: 1}]", "must be above 2"},
      {"claims=[{says: x, study: ahead, predictor: truth, below: 1}]", "the truth has only"},
      {"studies.ahead.metrics=train_loss", "unknown value"},
      {"studies.ahead={kind: restart, from: 100, leaps: 3, at: 120}", "after the last restart"},
      {"claims=[{says: x, study: ahead}]", "tests nothing"},
      {"claims=[{says: x, study: ahead, time: 120, below: 1}]", "scores nothing"},
      {"claims=[{says: x, study: ahead, protocol: same_trajectory, below: 1}]", "measures nothing"},
  };
  for (const auto& [assignment, words] : faults) EXPECT_THAT(planning({assignment}), refuses(words)) << assignment;
  EXPECT_THAT(planning({"data.b={simulation: {model: {kind: binary}}}", "studies.ahead.data=b"}),
              refuses("for ternary alloys"));
}

TEST(Plan, AMessageGivesTheFileLineAndKey) {
  EXPECT_THAT(planning({"data.alloys.simulation.time.end=50"}), refuses("c.yaml:16: studies.ahead.from:"));
}

}  // namespace
}  // namespace phasecast::campaign
