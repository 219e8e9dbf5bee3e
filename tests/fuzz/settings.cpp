// Settings files of every kind, through to a campaign's plan. A file's keys decide which reader gets it, and lines that
// start with "#set " are given as --set.

#include <nlohmann/json.hpp>
#include <sstream>

#include "campaign/plan/alloys.hpp"
#include "campaign/slurm/site.hpp"
#include "core/config/load.hpp"
#include "core/files.hpp"
#include "learn/forms.hpp"
#include "tests/fuzz/target.hpp"

namespace phasecast::fuzz {
namespace {

using namespace campaign;

/// A plan rightly takes time for each task and frame, so the counts that multiply them are kept small.
bool asks_for_much(const Setting& setting, bool counts) {
  if (setting.is_list()) {
    return std::ranges::any_of(setting.items(), [&](const Setting& item) { return asks_for_much(item, false); });
  }
  if (!setting.is_map()) return counts && std::strtod(setting.text_or("").c_str(), nullptr) > 40;
  return std::ranges::any_of(setting.members(), [](const auto& member) {
    const Names counting{"train", "valid", "test", "count", "seeds", "leaps"};
    return asks_for_much(member.second, std::ranges::count(counting, member.first) > 0);
  });
}

void plan(const Setting& settings) {
  if (asks_for_much(settings, false)) return;
  const Campaign campaign(settings);
  const std::vector<bool> finished(campaign.tasks.size());
  describe_plan(campaign, finished);
  list_tasks(campaign, finished);
  describe_alloys(campaign, 24);
  unseparated_training(campaign);
}

void simulation(const Setting& settings) {
  const SimulationConfig config = read_simulation(settings);
  const Json stored = resolved(config);
  if (resolved(read_simulation(parse_settings(stored.dump(), "stored"))) != stored) {
    throw std::logic_error("a shard would not give back its settings");
  }
  linear_stability(config);
}

}  // namespace

std::vector<std::string> seeds() {
  std::vector<std::string> texts{
      "x-base: &b {end: 90, save_at: [10, 50]}\r\ntime: {<<: *b, method: euler, step: 1e-3}\r\n#set grid.size=[9, 8, "
      "7]",
      "network: {kind: leap, conditions: [chi]}\ntraining: {from: separation, updates: 5}\ndata: {train: [a], valid: "
      "b}",
      "evaluation: {kind: alternation, from: 10, steps: 4, leap: 2, keep: [20]}\nmodel: binary\n",
      "title: T\ndata:\n  a:\n    simulation: {time: {end: 60}}\n    sweep:\n      zip: {model.kappa.A: [2, 4]}\n"
      "      sample: {count: 2, over: {model.chi.AB: {from: 3, to: 4, log: true}, initial.composition: {simplex: "
      "0.1}}}\n"};
  for (const char* file :
       {"configs/binary.yaml", "configs/ternary.yaml", "configs/pfhub_1b.yaml", "configs/starter.yaml",
        "slurm/sites/cpu.yaml", "slurm/sites/gpu.yaml", "tests/campaign/every_study.yaml"}) {
    texts.push_back(read_file(project / file));
  }
  return texts;
}

void read(std::string_view input) {
  std::vector<std::string> assignments;
  std::istringstream lines{std::string(input)};
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("#set ")) assignments.push_back(line.substr(5));
  }
  put(scratch() / "settings.yaml", input);
  const Setting settings = load_settings(scratch() / "settings.yaml", assignments);
  if (settings["partition"].present()) {
    slurm::read_site(settings, false);
  } else if (settings["network"].present()) {
    check(settings, learn::training_file_form());
    learn::read_training(settings["training"], learn::read_network(settings["network"]).kind);
  } else if (settings["evaluation"].present()) {
    check(settings, learn::evaluation_file_form());
    learn::read_evaluation(settings["evaluation"]);
  } else if (settings["data"].present()) {
    plan(settings);
  } else {
    simulation(settings);
  }
}

}  // namespace phasecast::fuzz
