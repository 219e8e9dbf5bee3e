#include "campaign/run/record.hpp"

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "core/files.hpp"
#include "core/json.hpp"

namespace phasecast::campaign {

namespace fs = std::filesystem;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Record, attempts, wall_seconds, cpu_seconds, exit_code, cause)

namespace {

fs::path record_file(const fs::path& root, const Task& task) { return root / task.folder() / "record.json"; }

}  // namespace

Record read_record(const fs::path& root, const Task& task) {
  std::ifstream stream(record_file(root, task));
  if (!stream) return {};
  try {
    return Json::parse(stream).get<Record>();
  } catch (const Json::exception&) {
    return {};
  }
}

void write_record(const fs::path& root, const Task& task, const Record& record) {
  write_file(record_file(root, task), Json(record).dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

std::vector<Status> survey(const TaskGraph& tasks, const fs::path& root) {
  const std::vector<bool> finished = tasks.finished(root);
  std::vector<Status> statuses;
  const auto hopeless = [&](TaskIndex input) {
    return statuses[input].state == State::failed || statuses[input].state == State::blocked;
  };
  for (TaskIndex index = 0; index < tasks.size(); ++index) {
    Record record = read_record(root, tasks[index]);
    const State state = finished[index]                                      ? State::finished
                        : std::ranges::any_of(tasks[index].inputs, hopeless) ? State::blocked
                        : record.cause.empty()                               ? State::waiting
                                                                             : State::failed;
    statuses.push_back({state, std::move(record)});
  }
  return statuses;
}

}  // namespace phasecast::campaign
