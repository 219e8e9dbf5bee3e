#include "campaign/slurm/status.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "campaign/run/folder.hpp"
#include "campaign/slurm/ledger.hpp"

namespace phasecast::campaign::slurm {
namespace {

namespace fs = std::filesystem;
using Document = nlohmann::ordered_json;

constexpr std::size_t most_printed_failures = 20;
constexpr std::array shown_states{State::finished, State::running, State::queued,
                                  State::failed,   State::blocked, State::waiting};

std::string name_of(State state) { return std::string(state_names[static_cast<int>(state)]); }

Document count_states(const TaskGraph& tasks, const std::vector<Status>& statuses) {
  std::array<std::array<std::size_t, state_names.size()>, stage_names.size() + 1> counts{};
  for (TaskIndex task = 0; task < tasks.size(); ++task) {
    ++counts[static_cast<int>(tasks[task].stage)][static_cast<int>(statuses[task].state)];
    ++counts.back()[static_cast<int>(statuses[task].state)];
  }
  Document stages;
  for (std::size_t stage = 0; stage < counts.size(); ++stage) {
    Document& row = stages[stage < stage_names.size() ? stage_names[stage] : "all"];
    for (const State state : shown_states) row[name_of(state)] = counts[stage][static_cast<int>(state)];
  }
  return stages;
}

Document list_failures(const TaskGraph& tasks, const fs::path& root, const Ledger::Survey& survey) {
  Document failures = Document::array();
  for (TaskIndex task = 0; task < tasks.size(); ++task) {
    const auto& [state, record] = survey.statuses[task];
    if (state != State::failed) continue;
    const bool own_fault = !read_record(root, tasks[task]).cause.empty() || !survey.element_of.contains(task);
    const fs::path log = own_fault ? root / tasks[task].log_file() : survey.elements[survey.element_of.at(task)].log();
    failures.push_back({{"task", tasks[task].description()},
                        {"folder", tasks[task].folder().string()},
                        {"cause", record.cause},
                        {"log", log.string()}});
  }
  return failures;
}

Document list_jobs(const Ledger& ledger) {
  Document jobs = Document::array();
  for (const Element& element : ledger.live()) {
    jobs.push_back({{"id", element.job.id()},
                    {"array", element.batch},
                    {"state", element.job.state},
                    {"reason", element.job.reason},
                    {"log", element.log().string()}});
  }
  return jobs;
}

Document describe_report(const Ledger& ledger, const fs::path& root, const std::vector<Status>& statuses) {
  const fs::path page = root / "report.html";
  const std::optional<Element> element = ledger.report();
  if (element && element->live()) return {{"state", "queued"}};
  const bool written = fs::exists(page);
  if (element && (!written || fs::last_write_time(page) < fs::last_write_time(element->log()))) {
    const std::string cause = element->mishap();
    if (!cause.empty()) return {{"state", "failed"}, {"cause", cause}, {"log", element->log().string()}};
  }
  if (!written) return {{"state", "not written"}};
  std::error_code absent;
  const bool stale =
      fs::last_write_time(page) < fs::last_write_time(CampaignFolder::source_file(root), absent) &&
      std::ranges::any_of(statuses, [](const Status& status) { return status.state != State::finished; });
  return {{"state", stale ? "out of date" : "written"}, {"file", page.string()}};
}

std::string as_table(const Document& status) {
  const auto text_of = [](const Document& map, const char* key) { return map.value(key, std::string()); };
  std::string text = fmt::format("{:<10}", "stage");
  for (const State state : shown_states) text += fmt::format("{:>10}", name_of(state));
  for (const auto& [stage, row] : status["tasks"].items()) {
    text += fmt::format("\n{:<10}", stage);
    for (const Document& count : row) text += fmt::format("{:>10}", count.get<std::size_t>());
  }
  const Document &jobs = status["jobs"], &report = status["report"], &failures = status["failures"];
  const auto pending = std::ranges::count_if(jobs, [](const Document& job) { return job["state"] == "PENDING"; });
  text += fmt::format("\n\njobs: {} running, {} pending\nreport: {} {}{}", std::ssize(jobs) - pending, pending,
                      text_of(report, "state"), text_of(report, "file"), text_of(report, "cause"));
  text.erase(text.find_last_not_of(' ') + 1);
  text += report.contains("log") ? fmt::format("\n  see {}\n", text_of(report, "log")) : "\n";
  for (const Document& sentence : status["obstacles"]) text += fmt::format("\n{}\n", sentence.get<std::string>());
  for (std::size_t i = 0; i < std::min(failures.size(), most_printed_failures); ++i) {
    text += fmt::format("\n{} FAILED: {}\n  see {}\n", text_of(failures[i], "task"), text_of(failures[i], "cause"),
                        text_of(failures[i], "log"));
  }
  if (failures.size() > most_printed_failures) {
    text += fmt::format("\nand {} more failures; --json lists them all\n", failures.size() - most_printed_failures);
  }
  return text;
}

}  // namespace

std::string describe_status(const TaskGraph& tasks, const fs::path& root, bool as_json) {
  const bool held =
      CampaignFolder::holder(root).has_value();  // First, since `submit` lets go once its jobs are queued.
  const Ledger ledger(root);
  const Ledger::Survey survey = ledger.survey(tasks);
  const Document status{{"active", held || !ledger.live().empty()},
                        {"tasks", count_states(tasks, survey.statuses)},
                        {"failures", list_failures(tasks, root, survey)},
                        {"jobs", list_jobs(ledger)},
                        {"obstacles", ledger.obstacles()},
                        {"report", describe_report(ledger, root, survey.statuses)}};
  return as_json ? status.dump(2, ' ', false, Document::error_handler_t::replace) + "\n" : as_table(status);
}

}  // namespace phasecast::campaign::slurm
