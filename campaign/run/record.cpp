#include "campaign/run/record.hpp"

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "core/files.hpp"
#include "core/json.hpp"
#include "core/task_lock.hpp"

namespace phasecast::campaign {

namespace fs = std::filesystem;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Record, attempts, wall_seconds, cpu_seconds, exit_code, cause, job)

namespace {

fs::path record_file(const fs::path& root, const Task& task) { return root / task.folder() / "record.json"; }

/// Waiting for the disk would idle the core that is to take the next task. A job is written again before each
/// attempt, and a record is only a remark.
void write_note(const fs::path& file, const std::string& text) { write_file(file, text + '\n', Durability::cached); }

}  // namespace

Record read_record(const fs::path& root, const Task& task) {
  std::ifstream stream(record_file(root, task));
  if (!stream) return {};
  try {
    const Json record = Json::parse(stream);
    const auto is_whole = [&](const char* key) { return !record.contains(key) || record[key].is_number_integer(); };
    return is_whole("attempts") && is_whole("exit_code") ? record.get<Record>() : Record();
  } catch (const Json::exception&) {
    return {};
  }
}

void write_record(const fs::path& root, const Task& task, const Record& record) {
  write_note(record_file(root, task), Json(record).dump(2, ' ', false, Json::error_handler_t::replace));
}

void write_job(const fs::path& root, const Task& task) { write_note(root / task.job_file(), task.job); }

std::vector<Status> survey(const TaskGraph& tasks, const fs::path& root,
                           const std::function<void(TaskIndex, Status&)>& amend) {
  std::vector<Status> statuses;
  const auto hopeless = [&](TaskIndex input) {
    return statuses[input].state == State::failed || statuses[input].state == State::blocked;
  };
  for (const Task& task : tasks) {
    const bool begun = fs::exists(root / task.folder());
    Status status{State::waiting, begun ? read_record(root, task) : Record()};
    if (begun && fs::exists(root / task.product())) {
      status.state = State::finished;
    } else if (begun && TaskLock::holder(root / task.product())) {
      status.state = State::running;
    } else if (std::ranges::any_of(task.inputs, hopeless)) {
      status.state = State::blocked;
    } else {
      if (!status.record.cause.empty()) status.state = State::failed;
      if (amend) amend(statuses.size(), status);
    }
    statuses.push_back(std::move(status));
  }
  return statuses;
}

ExitCode exit_code_of(const std::vector<Status>& statuses) {
  std::set<ExitCode> codes;
  for (const Status& status : statuses) {
    if (status.state == State::failed) codes.insert(static_cast<ExitCode>(status.record.exit_code));
  }
  return codes == std::set{ExitCode::bad_input} || codes == std::set{ExitCode::diverged} ? *codes.begin()
                                                                                         : ExitCode::failure;
}

}  // namespace phasecast::campaign
