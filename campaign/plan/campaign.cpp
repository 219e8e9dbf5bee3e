#include "campaign/plan/campaign.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "core/room.hpp"

#include "campaign/plan/forms.hpp"

namespace phasecast::campaign {
namespace {

struct StageTotal {
  std::size_t tasks = 0;
  std::size_t finished = 0;
  double seconds_left = 0;
  double bytes = 0;
  double most_memory = 0;
  int fewest_ranks = std::numeric_limits<int>::max();
  int most_ranks = 0;

  std::string ranks() const {
    return tasks == 0                   ? ""
           : fewest_ranks == most_ranks ? std::to_string(most_ranks)
                                        : fmt::format("{}-{}", fewest_ranks, most_ranks);
  }
};

std::string unless_none(double bytes) { return bytes == 0 ? "" : format_bytes(bytes); }

}  // namespace

Campaign::Campaign(const Setting& settings) {
  static const Form form = campaign_form();
  check(settings, form);
  title = settings["title"].text_or("PhaseCast campaign");
  text = settings["text"].text_or("");
  data = plan_data_sets(settings["data"], tasks);
  models = plan_models(settings["models"], data.points, tasks);
  studies = plan_studies(settings["studies"], data.points, models, tasks);
  claims = read_claims(settings["claims"], data.points, models, studies);
}

std::string describe_plan(const Campaign& campaign, const std::vector<bool>& finished) {
  std::array<StageTotal, stage_names.size() + 1> totals{};
  for (TaskIndex index = 0; index < campaign.tasks.size(); ++index) {
    const Task& task = campaign.tasks[index];
    for (StageTotal* total : {&totals[static_cast<int>(task.stage)], &totals.back()}) {
      ++total->tasks;
      total->finished += finished[index] ? 1 : 0;
      total->seconds_left += finished[index] ? 0 : task.core_seconds;
      total->bytes += task.bytes;
      total->most_memory = std::max(total->most_memory, task.memory);
      total->fewest_ranks = std::min(total->fewest_ranks, task.resources.ranks);
      total->most_ranks = std::max(total->most_ranks, task.resources.ranks);
    }
  }
  constexpr std::string_view columns = "{:<10}{:>8}{:>10}{:>9}{:>18}{:>12}{:>16}\n";
  std::string text =
      fmt::format("{}\nsweep points: {}, models: {}, studies: {}, claims: {}\n\n", campaign.title,
                  campaign.data.points.size(), campaign.models.size(), campaign.studies.size(), campaign.claims.size());
  text += fmt::format(columns, "stage", "tasks", "finished", "ranks", "core-hours left", "disk", "least memory");
  for (std::size_t stage = 0; stage < totals.size(); ++stage) {
    const StageTotal& total = totals[stage];
    text += fmt::format(columns, stage < stage_names.size() ? stage_names[stage] : "all", total.tasks, total.finished,
                        total.ranks(),
                        fmt::format("~{:.{}f}", total.seconds_left / 3600, total.seconds_left < 36000 ? 3 : 0),
                        unless_none(total.bytes), unless_none(total.most_memory));
  }
  return text;
}

std::string list_tasks(const Campaign& campaign, const std::vector<bool>& finished) {
  std::string text;
  for (TaskIndex index = 0; index < campaign.tasks.size(); ++index) {
    const Task& task = campaign.tasks[index];
    text += fmt::format("{:<9}{:<34}{}\n", finished[index] ? "finished" : "to do", task.folder().string(), task.label);
  }
  return text;
}

}  // namespace phasecast::campaign
