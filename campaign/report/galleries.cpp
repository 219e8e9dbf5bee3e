#include "campaign/report/galleries.hpp"

#include <fmt/core.h>

#include <numbers>
#include <set>
#include <utility>

#include "campaign/plan/jobs.hpp"
#include "campaign/report/curves.hpp"
#include "campaign/report/pictures.hpp"
#include "campaign/tools/sample.hpp"
#include "core/analysis/structure_factor.hpp"
#include "core/store/shard.hpp"

namespace phasecast::campaign {
namespace {

constexpr std::size_t most_slider_frames = 20;
constexpr std::size_t most_leaps_shown = 4;
constexpr std::size_t most_tiles = 120;

Frame frame_at(const Shard& shard, double time) { return shard.read(shard.frame_at(time)); }

/// At most `most` items, spread evenly from the first to the last.
template <class T>
std::vector<T> sample(const std::vector<T>& items, std::size_t most) {
  std::vector<T> chosen;
  for (const std::size_t index : spread(items.size(), most)) chosen.push_back(items[index]);
  return chosen;
}

struct Comparison {
  Shard forecast;
  Shard truth;
};

std::optional<Comparison> comparison_of(const Results& results, StudyKind kind, const Case& test) {
  const Run& run = test.runs.front();
  const bool restart = kind == StudyKind::restart;
  const TaskIndex truth = restart ? reference_of(test, run).task : test.trajectories.front().task;
  if (!results.finished(run.task) || !results.finished(truth)) return std::nullopt;
  const Task& task = results.campaign().tasks[run.task];
  return Comparison{Shard(results.root() / (restart ? task.product() : frames_file(task, 0))),
                    Shard(results.product(truth))};
}

/// A gallery's row before it is painted, since its differences share one scale with the other rows'.
struct FrameRow {
  std::string label;
  std::vector<Frame> frames{};
  std::vector<Frame> truths{};  ///< None if the frames are the truth.
};

float common_scale(const std::vector<FrameRow>& rows) {
  float scale = 0;
  for (const FrameRow& row : rows) {
    for (std::size_t i = 0; i < row.truths.size(); ++i)
      scale = std::max(scale, difference_scale(row.frames[i], row.truths[i]));
  }
  return scale;
}

void add_composition_bars(Gallery& gallery, const Panel& panel) {
  std::set<int> kinds;
  for (const Line& line : panel.lines) kinds.insert(line.first().point->config.model.fields());
  for (const int fields : kinds) gallery.colour_bars.push_back(composition_bar(fields));
}

FrameRow compared_row(std::string label, const Comparison& shards, const std::vector<double>& times) {
  FrameRow row{std::move(label)};
  for (const double time : times) {
    row.frames.push_back(frame_at(shards.forecast, time));
    row.truths.push_back(frame_at(shards.truth, time));
  }
  return row;
}

std::vector<FrameRow> forecast_rows(const Results& results, const Study& study, const Panel& panel) {
  std::vector<FrameRow> rows;
  std::filesystem::path shown_truth;
  for (const Line& line : panel.lines) {
    for (const Case* test : sample(line.cases, most_leaps_shown)) {
      const std::optional<Comparison> shards = comparison_of(results, study.kind, *test);
      if (!shards) continue;
      FrameRow row =
          compared_row(line.label + (test->leap > 0 ? fmt::format(", leap {}", test->leap) : ""), *shards, study.show);
      if (std::exchange(shown_truth, shards->truth.path()) != shards->truth.path())
        rows.push_back({"Truth", row.truths});
      rows.push_back(std::move(row));
    }
  }
  return rows;
}

std::string time_label(double time) { return time == last_frame ? "the end" : fmt::format("t = {}", time); }

Frame shown_frame(const Shard& shard, double time) { return frame_at(shard, std::min(time, shard.times().back())); }

}  // namespace

Gallery sequence_gallery(const Results& results, const Study& study, const Panel& panel) {
  Gallery gallery;
  for (const double time : study.show) gallery.columns.push_back(time_label(time));
  for (const Line& line : panel.lines) {
    const TaskIndex task = line.first().runs.front().task;
    if (!results.finished(task)) continue;
    const Shard shard(results.product(task));
    gallery.rows.push_back({line.label});
    for (const double time : study.show)
      gallery.rows.back().pictures.push_back(composition_picture(shown_frame(shard, time)));
  }
  add_composition_bars(gallery, panel);
  return gallery;
}

Gallery forecast_gallery(const Results& results, const Study& study, const Panel& panel) {
  Gallery gallery{panel.title};
  for (const double time : study.show)
    gallery.columns.insert(gallery.columns.end(), {fmt::format("t = {}", time), "difference"});
  const std::vector<FrameRow> rows = forecast_rows(results, study, panel);
  const float scale = common_scale(rows);
  for (const FrameRow& row : rows) {
    Strip& strip = gallery.rows.emplace_back(Strip{row.label});
    for (std::size_t i = 0; i < row.frames.size(); ++i) {
      strip.pictures.push_back(composition_picture(row.frames[i]));
      strip.pictures.push_back(row.truths.empty() ? Picture{} : difference_map(row.frames[i], row.truths[i], scale));
    }
  }
  add_composition_bars(gallery, panel);
  gallery.colour_bars.push_back(difference_bar(scale));
  return gallery;
}

Gallery rollout_slider(const Results& results, const Panel& panel) {
  const Line& line = panel.lines.front();
  const std::optional<Comparison> shards = comparison_of(results, StudyKind::rollout, line.first());
  if (!shards) return {};
  const std::vector<double> times = sample(line.first().times, most_slider_frames);
  const std::vector<FrameRow> rows{compared_row("", *shards, times)};
  const FrameRow& row = rows.front();
  const float scale = common_scale(rows);
  Gallery slider{line.label + " · " + panel.title, {"Truth", "Forecast", "Difference"}};
  for (std::size_t i = 0; i < times.size(); ++i) {
    slider.rows.push_back({fmt::format("t = {}", times[i]),
                           {composition_picture(row.truths[i]), composition_picture(row.frames[i]),
                            difference_map(row.frames[i], row.truths[i], scale)}});
  }
  slider.colour_bars = {composition_bar(shards->truth.fields()), difference_bar(scale)};
  return slider;
}

Chart structure_chart(const Results& results, const Study& study, const Panel& panel) {
  const Line& line = panel.lines.front();
  Chart chart{fmt::format("Structure factor of A · {} · {}", line.label, panel.title), Axis::wavenumber, "S(k)"};
  const std::optional<Comparison> shards = comparison_of(results, study.kind, line.first());
  if (!shards) return chart;
  Spectrum spectrum(shards->truth.grid());
  // Little power lies at wavelengths under a quarter of the domains'.
  const double size = spectrum.structure_factor(frame_at(shards->truth, study.show.front()).field(0)).size_by_peak();
  for (const Predictor predictor : {Predictor::model, Predictor::truth}) {
    const bool truth = predictor == Predictor::truth;
    for (std::size_t i = 0; i < study.show.size(); ++i) {
      const Frame frame = frame_at(truth ? shards->truth : shards->forecast, study.show[i]);
      const StructureFactor factor = spectrum.structure_factor(frame.field(0));
      Series series{fmt::format("{}, t = {}", truth ? "Truth" : "Forecast", study.show[i]), predictor, i};
      for (std::size_t k = 0; k < factor.power.size() && factor.wavenumber[k] * size < 8 * std::numbers::pi; ++k) {
        series.points[factor.wavenumber[k]] = Spread::of({factor.power[k]});
      }
      chart.series.push_back(std::move(series));
    }
  }
  return chart;
}

std::optional<TriangleMap> morphology_map(const Results& results, const Study& study, Palette palette) {
  std::vector<std::pair<Marker, TaskIndex>> places;
  std::set<std::pair<double, double>> seen;
  for (const Case& test : study.cases) {
    const std::optional<Marker> marker = marker_of(*test.point);
    const TaskIndex task = test.runs.front().task;
    if (marker && results.finished(task) && seen.emplace(marker->a, marker->b).second)
      places.emplace_back(*marker, task);
  }
  if (places.size() < 3) return std::nullopt;
  TriangleMap map{fmt::format("Morphology by composition at {}", time_label(study.show.back()))};
  for (auto [marker, task] : sample(places, most_tiles)) {
    marker.png = small_png(picture(shown_frame(Shard(results.product(task)), study.show.back()), palette));
    map.markers.push_back(std::move(marker));
  }
  return map;
}

}  // namespace phasecast::campaign
