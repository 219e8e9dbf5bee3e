#include "campaign/report/panels.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

namespace phasecast::campaign {
namespace {

constexpr std::size_t most_lines = 7;

std::string panel_title(const Study& study, const Case& test, bool combine) {
  if (study.kind == StudyKind::microstructures) return "";
  if (study.kind == StudyKind::learning) return combine ? "" : test.model->data_label;
  const char* protocol = test.protocol == Protocol::unseen ? "unseen trajectories" : "same trajectory";
  if (combine) return protocol;
  return fmt::format("{}{} · {}", test.point->description(), test.point->held_out ? " (held out)" : "", protocol);
}

/// Empty labels if the lines have no such tag, or share one that is not `needed`.
template <class Tagged>
std::vector<std::string> labels_of(const Panel& panel, const Tagged* Case::* member, bool needed) {
  std::vector<const Tag*> tags;
  tags.reserve(panel.lines.size());
  for (const Line& line : panel.lines) tags.push_back(line.first().*member);
  const bool shared = std::set(tags.begin(), tags.end()).size() == 1;
  return tags.front() == nullptr || (shared && !needed) ? std::vector<std::string>(tags.size()) : distinguish(tags);
}

void label_lines(Panel& panel) {
  const auto points = labels_of(panel, &Case::point, panel.lines.front().first().model == nullptr);
  const auto models = labels_of(panel, &Case::model, points.front().empty());
  for (std::size_t i = 0; i < panel.lines.size(); ++i) {
    const bool implied = models[i].find(points[i]) != std::string::npos;
    panel.lines[i].label = models[i].empty() ? points[i] : implied ? models[i] : models[i] + " on " + points[i];
  }
}

}  // namespace

std::vector<Panel> arrange(const Study& study, bool combine) {
  std::vector<Panel> groups;
  std::map<std::pair<std::string, const Point*>, std::size_t> places;
  for (const Case& test : study.cases) {
    const std::string title = panel_title(study, test, combine);
    const Point* apart = combine || test.model == nullptr ? nullptr : test.point;
    const auto [place, added] = places.emplace(std::pair(title, apart), groups.size());
    if (added) groups.push_back({title, {}});
    std::vector<Line>& lines = groups[place->second].lines;
    if (lines.empty() || lines.back().first().model != test.model || lines.back().first().point != test.point) {
      lines.emplace_back();
    }
    lines.back().cases.push_back(&test);
  }
  std::vector<Panel> panels;
  for (Panel& group : groups) {
    label_lines(group);
    for (std::size_t i = 0; i < group.lines.size(); ++i) {
      if (i % most_lines == 0) panels.push_back({group.title, {}});
      panels.back().lines.push_back(std::move(group.lines[i]));
    }
  }
  return panels;
}

}  // namespace phasecast::campaign
