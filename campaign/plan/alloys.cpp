#include "campaign/plan/alloys.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace phasecast::campaign {
namespace {

constexpr double fewest_wavelengths = 2;

double wavelengths_in_box(const Point& point, const Stability& stability) {
  const Grid& grid = point.config.grid;
  const Index shortest = *std::min_element(grid.size.begin(), grid.size.begin() + grid.dimensions);
  return static_cast<double>(shortest) * grid.spacing / stability.wavelength;
}

std::string_view concern_of(const Point& point) {
  if (!point.stability) return "";
  const Stability& stability = *point.stability;
  if (std::isinf(stability.wavelength)) return "outside the spinodal";
  if (stability.growth_rate == 0) return "no growing wave fits the box";
  if (std::isinf(stability.separation_time)) return "no noise to grow from";
  if (stability.separation_time > point.config.schedule.end) return "ends before it separates";
  return wavelengths_in_box(point, stability) < fewest_wavelengths ? "a small box" : "";
}

std::string rounded(double value) { return value < 1000 ? fmt::format("{:.3g}", value) : fmt::format("{:.0f}", value); }

}  // namespace

AlloyOutlook outlook_of(const Point& point) {
  if (!point.stability) return {"", "", "", ""};
  const Stability& stability = *point.stability;
  const bool waves = std::isfinite(stability.wavelength);
  return {waves ? rounded(stability.wavelength) : "",
          waves ? fmt::format("{:.1f}", wavelengths_in_box(point, stability)) : "",
          std::isfinite(stability.separation_time) ? rounded(stability.separation_time) : "never",
          std::string(concern_of(point))};
}

std::string describe_alloys(const Campaign& campaign, std::size_t most_rows) {
  std::vector<const Point*> points;
  std::map<std::string_view, std::size_t> concerns;
  for (const Point& point : campaign.data.points) {
    if (point.stability) points.push_back(&point);
    ++concerns[concern_of(point)];
  }
  if (points.empty()) return "";
  if (points.size() > most_rows) {
    std::ranges::stable_partition(points, [](const Point* point) { return !concern_of(*point).empty(); });
  }
  constexpr std::string_view columns = "{:>10}{:>16}{:>14}  {}\n";
  std::string text = fmt::format(columns, "wavelength", "box/wavelength", "separates at", "alloy, by linear stability");
  for (std::size_t row = 0; row < std::min(points.size(), most_rows); ++row) {
    const auto [wavelength, box, separation, concern] = outlook_of(*points[row]);
    text += fmt::format(columns, wavelength, box, separation,
                        points[row]->description() + (concern.empty() ? "" : ": " + concern));
  }
  if (points.size() <= most_rows) return text;
  text += fmt::format("and {} more, which `plan --alloys` lists\n", points.size() - most_rows);
  for (const auto& [concern, count] : concerns) {
    if (!concern.empty()) text += fmt::format("{} of all {}: {}\n", count, points.size(), concern);
  }
  return text;
}

std::vector<std::string> unseparated_training(const Campaign& campaign) {
  std::map<std::pair<std::string_view, bool>, std::set<const Point*>> groups;
  for (const TrainedModel& model : campaign.models) {
    if (model.is_copied) continue;
    const bool left_out = model.training.from_separation;
    for (const Point* point : model.points) {
      const double end = std::min(model.training.to.value_or(INFINITY), point->config.schedule.end);
      const bool flat =
          left_out ? count_windows(model, *point) == 0 : point->stability && point->stability->separation_time > end;
      if (flat && !point->held_out) groups[{model.name, left_out}].insert(point);
    }
  }
  std::vector<std::string> sentences;
  for (const auto& [group, points] : groups) {
    const auto& [name, left_out] = group;
    const std::string alloys = points.size() == 1 ? "an alloy" : fmt::format("{} alloys", points.size());
    const std::string example =
        fmt::format("({}{})", points.size() == 1 ? "" : "such as ", (*points.begin())->description());
    sentences.push_back(
        left_out
            ? fmt::format("The model '{}' leaves out {} with no window after separation {}.", name, alloys, example)
            : fmt::format("The model '{}' trains on {} that will not have separated by the end of its training "
                          "times {}. `training.from: separation` leaves such alloys out.",
                          name, alloys, example));
  }
  return sentences;
}

}  // namespace phasecast::campaign
