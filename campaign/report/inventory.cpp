#include "campaign/report/inventory.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <span>

#include "campaign/plan/alloys.hpp"
#include "core/progress.hpp"

namespace phasecast::campaign {
namespace {

constexpr std::size_t most_rows = 60;

Row row_of(std::initializer_list<std::string> texts) {
  Row row;
  for (const std::string& text : texts) row.cells.push_back({text});
  return row;
}

Table shortened(Table table) {
  if (table.rows.size() <= most_rows) return table;
  const std::size_t more = table.rows.size() - most_rows;
  table.rows.resize(most_rows);
  table.rows.push_back({"group", {{fmt::format("And {} more; tasks.csv lists every task.", more)}}});
  return table;
}

Table data_table(const Campaign& campaign) {
  Table table{"Data", {"Simulation", "Alloy", "Grid", "Times", "Wavelength", "Separates at", "Train", "Valid", "Test"}};
  for (const Point& point : campaign.data.points) {
    const SimulationConfig& config = point.config;
    const AlloyOutlook outlook = outlook_of(point);
    const auto count = [&](Split split) { return std::to_string(point.in(split).size()); };
    table.rows.push_back(
        row_of({point.description() + (point.held_out ? " (held out)" : ""), std::string(config.model.kind()),
                fmt::to_string(fmt::join(std::span(config.grid.size).first(config.grid.dimensions), "×")),
                fmt::format("{} to {}", config.schedule.save_from, config.schedule.end), outlook.wavelength,
                outlook.separation, count(Split::train), count(Split::valid), count(Split::test)}));
    table.rows.back().cells.front().aside = outlook.concern;
  }
  return shortened(table);
}

Table model_table(const Results& results) {
  Table table{"Models", {"Model", "Data", "Training", "Seeds", "CPU time per seed", "First seed's file"}};
  for (const TrainedModel& model : results.campaign().models) {
    double seconds = 0;
    for (const Replica& replica : model.replicas) seconds += results.statuses()[replica.task].record.cpu_seconds;
    const learn::TrainingSettings& training = model.training;
    table.rows.push_back(row_of(
        {model.description(), model.data_label,
         training.updates ? fmt::format("{} updates", *training.updates) : fmt::format("{} epochs", training.epochs),
         std::to_string(model.replicas.size()), format_duration(seconds / static_cast<double>(model.replicas.size())),
         results.campaign().tasks[model.replicas.front().task].product()}));
  }
  return shortened(table);
}

Table warning_table(const Campaign& campaign) {
  Table table{"Warnings", {"By linear stability"}};
  for (const std::string& sentence : unseparated_training(campaign)) table.rows.push_back(row_of({sentence}));
  return shortened(table);
}

Table cost_table(const Results& results) {
  Table table{"Cost", {"Stage", "Tasks finished", "CPU time", "Wall time, summed over tasks"}};
  for (std::size_t stage = 0; stage <= stage_names.size(); ++stage) {
    const bool all = stage == stage_names.size();
    std::size_t tasks = 0, finished = 0;
    double cpu = 0, wall = 0;
    for (TaskIndex task = 0; task < results.statuses().size(); ++task) {
      if (!all && results.campaign().tasks[task].stage != static_cast<Stage>(stage)) continue;
      ++tasks;
      finished += results.finished(task) ? 1 : 0;
      cpu += results.statuses()[task].record.cpu_seconds;
      wall += results.statuses()[task].record.wall_seconds;
    }
    table.rows.push_back(
        row_of({std::string(all ? "all" : stage_names[stage]), fmt::format("{} of {}", finished, tasks),
                format_duration(cpu), format_duration(wall)}));
  }
  return table;
}

}  // namespace

std::vector<Table> missing_tasks(const Results& results) {
  Table table{"", {"Task", "State", "Cause"}};
  for (const State state : {State::failed, State::blocked, State::waiting, State::running}) {
    for (TaskIndex index = 0; index < results.statuses().size(); ++index) {
      if (results.statuses()[index].state != state) continue;
      const Task& task = results.campaign().tasks[index];
      const std::string cause = state == State::blocked  ? "needs a task that failed"
                                : state == State::failed ? results.statuses()[index].record.cause
                                                         : "has not run to its end";
      table.rows.push_back(row_of({task.description(), std::string(state_names[static_cast<int>(state)]), cause}));
      if (state == State::failed) table.rows.back().cells.back().aside = task.log_file();
    }
  }
  if (table.rows.empty()) return {};
  table.caption = fmt::format("{} of {} tasks are not finished, so the results below are partial.", table.rows.size(),
                              results.statuses().size());
  return {shortened(table)};
}

std::vector<Table> inventory(const Results& results) {
  std::vector<Table> tables{warning_table(results.campaign()), data_table(results.campaign()), model_table(results),
                            cost_table(results)};
  std::erase_if(tables, [](const Table& table) { return table.rows.empty(); });
  return tables;
}

}  // namespace phasecast::campaign
