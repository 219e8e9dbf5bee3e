#include "campaign/report/report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <span>

#include "campaign/report/curves.hpp"
#include "campaign/report/figures.hpp"
#include "campaign/report/galleries.hpp"
#include "campaign/report/inventory.hpp"
#include "campaign/report/speed.hpp"
#include "campaign/report/tables.hpp"
#include "campaign/report/templates.hpp"
#include "campaign/report/wording.hpp"
#include "core/files.hpp"
#include "core/progress.hpp"

namespace phasecast::campaign {
namespace {

// For each study; these keep the page small enough to send.
constexpr std::size_t most_charted_panels = 12;
constexpr std::size_t most_pictured_panels = 6;
constexpr std::size_t most_sliders = 2;

class SectionWriter {
 public:
  SectionWriter(const Results& results, const Study& study, Figures& figures)
      : results_(results),
        study_(study),
        figures_(figures),
        section_{study.name, study.title, study.text, describe_method(study)} {}

  Section write() {
    if (study_.kind == StudyKind::speed) return write_speed();
    const std::vector<Panel> panels = arrange(study_, study_.combine);
    const auto first = [&](std::size_t most) { return std::span(panels).first(std::min(most, panels.size())); };
    for (const Panel& panel : first(most_charted_panels)) {
      for (const Chart& chart : charts_of(results_, study_, panel)) add(chart);
    }
    add_triangles();
    if (!study_.show.empty()) {
      for (const Panel& panel : first(most_pictured_panels)) add_pictures(panel);
    }
    section_.tables = study_tables(results_, study_, arrange(study_, false));
    warn(panels.size());
    return std::move(section_);
  }

 private:
  Section write_speed() {
    for (const Case& test : std::span(study_.cases).first(std::min(most_charted_panels, study_.cases.size()))) {
      if (results_.scores(test).empty()) continue;
      for (const Metric metric : study_.metrics) {
        if (auto figure = figures_.add(study_.name, speed_chart(results_, study_, test, metric)))
          section_.figures.push_back(*figure);
      }
      section_.findings.push_back(speed_finding(results_, study_, test));
      section_.tables.push_back(speed_table(results_, study_, test));
    }
    warn(study_.cases.size());
    return std::move(section_);
  }

  void add(const Chart& chart) {
    const std::optional<Figure> figure = figures_.add(study_.name, chart);
    if (!figure) return;
    section_.figures.push_back(*figure);
    if (chart.bound) section_.findings.push_back(describe_reach(chart));
  }

  static void add_unless_empty(std::vector<Gallery>& galleries, Gallery gallery) {
    if (!gallery.rows.empty()) galleries.push_back(std::move(gallery));
  }

  void add_triangles() {
    for (const TriangleMap& map : error_maps(results_, study_))
      section_.figures.push_back(figures_.add(study_.name, map));
    if (study_.kind != StudyKind::microstructures) return;
    for (const auto& [palette, name] : {std::pair(Palette::paper, "paper"), std::pair(Palette::colour_blind, "safe")}) {
      const std::optional<TriangleMap> map = morphology_map(results_, study_, palette);
      if (map) section_.figures.emplace_back(figures_.add(study_.name, *map)).palette = name;
    }
  }

  void add_pictures(const Panel& panel) {
    const bool sequences = study_.kind == StudyKind::microstructures;
    add_unless_empty(section_.galleries, (sequences ? sequence_gallery : forecast_gallery)(results_, study_, panel));
    if (study_.kind != StudyKind::rollout || section_.sliders.size() == most_sliders) return;
    add_unless_empty(section_.sliders, rollout_slider(results_, panel));
    add(structure_chart(results_, study_, panel));
  }

  void warn(std::size_t panels) {
    const auto partial =
        std::ranges::count_if(study_.cases, [&](const Case& test) { return !results_.complete(test); });
    if (partial > 0) {
      section_.warnings.push_back(
          fmt::format("Incomplete: {} of {} cases lack some or all of their runs.", partial, study_.cases.size()));
    }
    if (panels > most_charted_panels) {
      section_.warnings.push_back(
          fmt::format("The charts show {} of {} panels; results.csv has them all.", most_charted_panels, panels));
    }
    if (panels > most_pictured_panels && !study_.show.empty()) {
      section_.warnings.push_back(fmt::format("The pictures show {} of {} panels.", most_pictured_panels, panels));
    }
  }

  const Results& results_;
  const Study& study_;
  Figures& figures_;
  Section section_;
};

std::string tally(const std::vector<ClaimRow>& claims) {
  std::vector<std::string> parts;
  for (const std::string_view verdict : verdict_names) {
    const auto count = std::ranges::count(claims, verdict, &ClaimRow::verdict);
    if (count > 0) parts.push_back(fmt::format("{}: {}", verdict, count));
  }
  return fmt::to_string(fmt::join(parts, " · "));
}

}  // namespace

void write_report(const Results& results, const std::string& settings) {
  const Campaign& campaign = results.campaign();
  Page page{.title = campaign.title,
            .text = campaign.text,
            .version = PHASECAST_VERSION,
            .missing = missing_tasks(results),
            .inventory = inventory(results),
            .settings = settings};
  for (const Claim& claim : campaign.claims) page.claims.push_back(claim_row(results, claim));
  page.tally = tally(page.claims);
  Figures figures;
  Progress progress("report", static_cast<double>(campaign.studies.size() + 1));  // The last part is the drawing.
  for (const Study& study : campaign.studies) {
    page.sections.push_back(SectionWriter(results, study, figures).write());
    progress.update(static_cast<double>(page.sections.size()));
  }
  figures.draw(results.root() / "figures");
  remove_temporaries(results.root() / "report.html");
  write_file(results.root() / "report.html", render_page(page, results.root() / "figures"));
}

}  // namespace phasecast::campaign
