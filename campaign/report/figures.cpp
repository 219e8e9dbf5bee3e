#include "campaign/report/figures.hpp"

#include <fmt/core.h>

#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "campaign/report/templates.hpp"
#include "campaign/report/wording.hpp"
#include "campaign/results/csv.hpp"
#include "campaign/run/launch.hpp"
#include "campaign/run/process.hpp"
#include "core/files.hpp"

namespace phasecast::campaign {
namespace {

namespace fs = std::filesystem;

struct Extent {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;

  void include(double value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }

  Json padded(double share) const {
    const double margin = high - low > 1e-9 * std::abs(high) ? share * (high - low) : 0.1 * std::abs(high) + 1e-12;
    return {low - margin, high + margin};
  }
};

bool drawable(const Spread& spread) { return std::isfinite(spread.low) && std::isfinite(spread.high); }

/// Nothing if no point can be drawn.
std::optional<Json> axes_of(const Chart& chart) {
  Extent x, y, above_zero;
  const auto include = [&](double value) {
    y.include(value);
    if (value > 0) above_zero.include(std::log10(value));
  };
  for (const Series& series : chart.series) {
    for (const auto& [place, spread] : series.points) {
      if (!drawable(spread)) continue;
      x.include(place);
      include(spread.low);
      include(spread.high);
    }
  }
  if (x.low > x.high) return std::nullopt;
  if (chart.bound) include(*chart.bound);
  const bool logarithmic = chart.logarithmic && above_zero.high - above_zero.low > 1;
  const bool timed = chart.x == Axis::seconds;
  return Json{{"x", timed ? Json{x.low / 1.5, x.high * 1.5} : x.padded(0.02)},
              {"logarithmic_x", timed},
              {"y", logarithmic ? above_zero.padded(0) : y.padded(0.05)},
              {"logarithmic", logarithmic},
              {"counts", (chart.x == Axis::epoch || chart.x == Axis::leap) && x.high <= 8}};
}

Json series_values(const Series& series) {
  constexpr int dot = 7, no_mark = -1;
  const bool few = series.points.size() <= (series.predictor == Predictor::model ? 25 : 1);
  std::string rows;
  bool spread_out = false;
  for (const auto& [place, spread] : series.points) {
    rows += drawable(spread) ? fmt::format("{} {} {} {}\n", place, spread.mean, spread.low, spread.high) : "\n";
    spread_out |= spread.seeds > 1;
  }
  return {{"predictor", name_of(series.predictor, predictor_names)},
          {"colour", series.colour ? static_cast<int>(*series.colour) : -1},
          {"band", spread_out},
          {"point_type", few ? dot : no_mark},
          {"rows", rows}};
}

std::string table_of(const Chart& chart) {
  std::string table =
      csv_fields({"series", name_of(chart.x, axis_labels), chart.y_label, "deviation", "low", "high", "seeds"}) + "\n";
  for (const Series& series : chart.series) {
    for (const auto& [place, spread] : series.points) {
      table += csv_fields(
          {series.label, place, spread.mean, spread.deviation, spread.low, spread.high, Field::whole(spread.seeds)});
      table += '\n';
    }
  }
  return table;
}

/// The least A, B and C of the smallest triangle on a grid of tenths that leaves the markers some room.
std::array<double, 3> corner_fractions(const TriangleMap& map) {
  std::array<double, 3> least{1, 1, 1};
  for (const Marker& marker : map.markers) {
    least = {std::min(least[0], marker.a), std::min(least[1], marker.b), std::min(least[2], 1 - marker.a - marker.b)};
  }
  for (double& fraction : least) fraction = std::max(0.0, std::floor(10 * fraction - 0.4) / 10);
  return least;
}

/// The side of the largest square tiles that do not overlap, in units of composition.
double tile_side(const TriangleMap& map) {
  double side = 1;
  for (const Marker& one : map.markers) {
    for (const Marker* other = map.markers.data(); other != &one; ++other) {
      const double a = one.a - other->a, b = one.b - other->b;
      side = std::min(side, std::max(std::abs(b - a), std::sqrt(3.0) * std::abs(a + b)) / 2);
    }
  }
  return side;
}

void remove_listed(const fs::path& index) {
  std::ifstream stream(index);
  for (std::string name; std::getline(stream, name);) {
    if (!name.empty()) fs::remove(index.parent_path() / fs::path(name).filename());
  }
}

fs::path gnuplot() { return find_tool("gnuplot", PHASECAST_GNUPLOT); }

}  // namespace

void check_gnuplot() { gnuplot(); }

std::string Figures::next_name(const std::string& study) { return fmt::format("{}.{}", study, ++counts_[study]); }

std::optional<Figure> Figures::add(const std::string& study, const Chart& chart) {
  std::optional<Json> values = axes_of(chart);
  if (!values) return std::nullopt;
  const std::string name = next_name(study);
  values->update({{"name", name},
                  {"x_label", name_of(chart.x, axis_labels)},
                  {"y_label", chart.y_label},
                  {"bound", chart.bound.value_or(0)}});
  std::size_t longest_label = 0;
  std::set<Predictor> keyed;
  for (const Series& series : chart.series) {
    if (std::ranges::none_of(series.points, [](const auto& point) { return drawable(point.second); })) continue;
    (*values)["series"].push_back(series_values(series));
    // The colours of a baseline's curves are those of their models, so its dashes need one entry.
    const bool model = series.predictor == Predictor::model;
    if (!model && !keyed.insert(series.predictor).second) continue;
    const std::string label = model ? series.label : predictor_label(series.predictor);
    Json entry = (*values)["series"].back();
    entry.update({{"label", label}, {"colour", model ? entry["colour"] : Json(-1)}});
    (*values)["key"].push_back(entry);
    longest_label = std::max(longest_label, label.size());
  }
  (*values)["longest_label"] = longest_label;
  script_ += render_script("chart.gp", *values);
  tables_[name] = table_of(chart);
  return Figure{name, chart.caption};
}

Figure Figures::add(const std::string& study, const TriangleMap& map) {
  const std::string name = next_name(study);
  const bool tiled = !map.markers.front().png.empty();
  Json values{{"name", name},           {"label", map.value_label},       {"lowest", map.lowest},
              {"highest", map.highest}, {"least", corner_fractions(map)}, {"tile", tiled ? tile_side(map) : 0.0}};
  std::string& table = tables_[name] = "A,B,C,held_out" + (tiled ? "" : "," + Field(map.value_label).encoded) + "\n";
  for (const Marker& marker : map.markers) {
    const std::string tile = fmt::format("{}.png", tiles_.size());
    if (tiled) tiles_[tile] = marker.png;
    values["markers"].push_back({{"a", marker.a},
                                 {"b", marker.b},
                                 {"value", marker.value},
                                 {"held_out", marker.held_out ? 1 : 0},
                                 {"tile", tile}});
    table += fmt::format("{},{},{:.12g},{}{}\n", marker.a, marker.b, 1 - marker.a - marker.b, marker.held_out,
                         tiled ? "" : fmt::format(",{}", marker.value));
  }
  values["held_out"] = std::ranges::any_of(map.markers, &Marker::held_out);
  script_ += render_script("triangle.gp", values);
  return {name, map.caption};
}

void Figures::draw(const fs::path& folder) const {
  const fs::path work = folder / ".work", log = work / "log.txt", index = folder / ".index";
  fs::remove_all(work);
  write_file(work / "figures.gp", script_);
  for (const auto& [name, bytes] : tiles_) write_file(work / name, bytes);
  const int code = wait_for(start({{gnuplot(), "--default-settings", "figures.gp"}, log, {}, work, true})).exit_code;
  if (code != 0) throw Error(fmt::format("gnuplot failed ({}); see {}", failure_cause(log, 0, code), log.string()));

  remove_listed(index);
  std::string names;
  for (const auto& [name, table] : tables_) names += fmt::format("{0}.svg\n{0}.pdf\n{0}.csv\n", name);
  write_file(index, names);
  for (const auto& [name, table] : tables_) {
    for (const char* extension : {".svg", ".pdf"}) fs::rename(work / (name + extension), folder / (name + extension));
    write_file(folder / (name + ".csv"), table);
  }
  fs::remove_all(work);
}

}  // namespace phasecast::campaign
