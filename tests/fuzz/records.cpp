// The records in a campaign's folder, through to its tables and its status. An input is a series of files, each after a
// line "@@ NAME". A name that is not in `files` below is that of a job's log.

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <map>

#include "campaign/plan/jobs.hpp"
#include "campaign/plan/source.hpp"
#include "campaign/results/exports.hpp"
#include "campaign/slurm/ledger.hpp"
#include "campaign/slurm/status.hpp"
#include "core/config/load.hpp"
#include "core/files.hpp"
#include "learn/evaluate/scores.hpp"
#include "tests/fuzz/target.hpp"

namespace phasecast::fuzz {
namespace {

using namespace campaign;
namespace fs = std::filesystem;

constexpr std::string_view divider = "@@ ";

constexpr const char* settings = R"(
data:
  alloy: {simulation: {grid: {size: [32, 32]}, time: {end: 100}}, split: {train: 1, test: 2}}
models:
  leap: {data: alloy, network: {kind: leap, interval: 10}}
studies:
  learning: {kind: learning, models: leap}
  rollout: {kind: rollout, models: leap, from: 10, to: 30}
  speed: {kind: speed, models: leap, from: 10, to: 30, leaps: [10], solver: [1e-3], bound: 1e-3}
claims:
  - {says: It is accurate, study: rollout, below: 1}
  - {says: It learns, study: learning, over: peak, below: 1}
)";

constexpr std::string_view losses =
    "epoch,updates,train_loss,valid_loss,persistence_loss,linear_loss,seconds,valid_persistence_loss,valid_linear_"
    "loss\n"
    "1,4,0.5,0.6,0.7,,1.000,0.8,\n"
    "2,8,0.25,,0.7,0.1,2.000,,\n";

struct Folder {
  Folder() {
    setenv("PATH", "/nonexistent", 1);  // So that no SLURM is asked.
    const auto task_of = [&](std::size_t study) {
      return campaign.tasks[campaign.studies[study].cases[0].runs[0].task];
    };
    files = {
        {"losses", root / loss_file(task_of(0))},      {"rollout", root / scores_file(task_of(1))},
        {"speed", root / scores_file(task_of(2))},     {"record", root / campaign.tasks[0].folder() / "record.json"},
        {"shares", submission.share_file("simulate")}, {"source", submission.source()}};
    for (std::size_t study = 0; study < campaign.studies.size(); ++study) put(root / task_of(study).product(), "");
  }

  const Campaign campaign{parse_settings(settings, "campaign")};
  const fs::path root = scratch() / "campaign";
  const slurm::Submission submission{root, 1};
  const fs::path logs = submission.log("", "").parent_path();
  std::map<std::string, fs::path, std::less<>> files;
};

const Folder& folder() {
  static const Folder made;
  return made;
}

void lay_out(std::string_view input) {
  fs::remove_all(folder().logs);
  for (const auto& [name, file] : folder().files) put(file, "empty\n");
  while (input.starts_with(divider)) {
    const std::string_view part = input.substr(0, input.find(divider, 1));
    input.remove_prefix(part.size());
    const std::size_t end = part.find('\n');
    if (end == std::string_view::npos) continue;
    std::string name(part.substr(divider.size(), std::min<std::size_t>(end - divider.size(), 100)));
    std::erase_if(name, [](char letter) { return letter == '/' || letter == '\0'; });
    const auto known = folder().files.find(name);
    put(known != folder().files.end() ? known->second : folder().logs / (name + ".txt"), part.substr(end + 1));
  }
}

std::string scores(const std::vector<std::string>& methods) {
  std::string table(learn::Scores::header);
  for (const std::string& method : methods) {
    for (const char* metric : {"mse", "domain_size", "seconds"}) {
      table += fmt::format("1,shard,30,20,{},{},1.5e-4\n", method, metric);
    }
  }
  return table;
}

}  // namespace

std::vector<std::string> seeds() {
  const TaskGraph& tasks = folder().campaign.tasks;
  write_record(folder().root, tasks[0], {2, 1.5, 1.25, 3, "the run diverged", "1/17_0"});
  folder().submission.write_shares("simulate", {{tasks[0].id, tasks[1].id}, {tasks[2].id}});
  save_source({"/home", "study.yaml", {"title=A"}, {{"", "title: B"}}}, folder().submission.source());
  const auto written = [](const char* name) {
    return fmt::format("@@ {}\n{}", name, read_file(folder().files.at(name)));
  };
  return {written("record") + written("shares") + "@@ simulate.0\nkilled\n@@ report.0\n@@ simulate.1\n" +
              std::string(slurm::closing_line),
          written("source"), "@@ losses\n" + std::string(losses),
          "@@ rollout\n" + scores({"model", "persistence", "truth"}),
          "@@ speed\n" + scores({"model 10", "solver 0.001"})};
}

void read(std::string_view input) {
  lay_out(input);
  const Campaign& campaign = folder().campaign;
  for (const bool as_json : {false, true}) slurm::describe_status(campaign.tasks, folder().root, as_json);
  export_tables(Results(campaign, folder().root));
  if (input.starts_with("@@ source")) restore_source(folder().submission.source());
}

}  // namespace phasecast::fuzz
