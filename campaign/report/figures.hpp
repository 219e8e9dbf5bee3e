#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "campaign/report/chart.hpp"
#include "campaign/report/content.hpp"

namespace phasecast::campaign {

/// Refuses to go on without gnuplot.
void check_gnuplot();

/// Collects charts, and has gnuplot draw them all at once.
class Figures {
 public:
  /// Names the figure after its study. A chart with nothing to draw gives none.
  std::optional<Figure> add(const std::string& study, const Chart& chart);
  Figure add(const std::string& study, const TriangleMap& map);

  /// Writes each figure's SVG, PDF and CSV into `folder`, and removes those that an earlier call wrote.
  void draw(const std::filesystem::path& folder) const;

 private:
  std::string next_name(const std::string& study);

  std::map<std::string, int> counts_;
  std::map<std::string, std::string> tables_;  ///< By figure.
  std::map<std::string, std::string> tiles_;   ///< By file name.
  std::string script_;
};

}  // namespace phasecast::campaign
