#include "campaign/run/recovery.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "campaign/run/record.hpp"

namespace phasecast::campaign {
namespace {

namespace fs = std::filesystem;

/// The file or folder that holds unfinished work.
fs::path checkpoint_of(const Task& task) {
  return task.product().replace_extension(task.stage == Stage::simulate ? ".h5.work"
                                          : task.stage == Stage::train  ? ".checkpoint"
                                                                        : ".work");
}

bool blames(std::string_view cause, const fs::path& file) {
  const std::size_t place = cause.find(file.string());
  if (place == std::string_view::npos) return false;
  return cause.starts_with("cannot resume") || cause.find("damaged", place) != std::string_view::npos ||
         cause.find("cannot be used as a model", place) != std::string_view::npos;
}

bool set_aside(const fs::path& file) {
  if (!fs::exists(file)) return false;
  fs::path aside = file.string() + ".damaged";
  while (fs::exists(aside)) aside += "~";
  std::error_code error;  // Another job may have come first.
  fs::rename(file, aside, error);
  return !error;
}

}  // namespace

std::string saved_work(const fs::path& root, const Task& task) {
  const fs::path checkpoint = root / checkpoint_of(task);
  std::error_code absent;
  if (task.stage == Stage::evaluate) {
    const auto is_part = [](const fs::directory_entry& entry) { return entry.path().extension() == ".json"; };
    return std::to_string(std::ranges::count_if(fs::directory_iterator(checkpoint, absent), is_part));
  }
  const fs::path file = task.stage == Stage::simulate ? checkpoint / "checkpoint" : checkpoint;
  return std::to_string(fs::last_write_time(file, absent).time_since_epoch().count());
}

bool set_aside_damaged_checkpoint(const fs::path& root, const Task& task, std::string& cause) {
  if (!blames(cause, checkpoint_of(task)) || !set_aside(root / checkpoint_of(task))) return false;
  cause = fmt::format("its checkpoint {} was damaged, and has been set aside", checkpoint_of(task).string());
  return true;
}

bool set_aside_damaged_input(const fs::path& root, const TaskGraph& tasks, const Task& task, std::string& cause) {
  for (const TaskIndex index : task.inputs) {
    const Task& input = tasks[index];
    if (!blames(cause, input.product()) || !set_aside(root / input.product())) continue;
    Record record = read_record(root, input);
    record.exit_code = static_cast<int>(ExitCode::failure);
    record.cause = cause += "; it has been set aside, to be made again by the next run or submit";
    write_record(root, input, record);
    return true;
  }
  return false;
}

}  // namespace phasecast::campaign
