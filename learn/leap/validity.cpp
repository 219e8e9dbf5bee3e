#include "learn/leap/validity.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "core/analysis/measures.hpp"
#include "learn/leap/symmetry.hpp"

namespace phasecast::learn {
namespace {

constexpr double margin = 0.02;        // By which a component's mean may leave its trained range.
constexpr double neighbourhood = 0.1;  // Within which a trained alloy must lie, in every component.
constexpr double least_separation = 0.99, most_steepness = 1.5;  // Shares of what was trained on.

struct Span {
  double low = HUGE_VAL, high = -HUGE_VAL;

  void include(double value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
  bool holds(double value, double slack) const { return value >= low - slack && value <= high + slack; }
  std::string text() const {
    return high - low < 1e-9 ? fmt::format("{:g}", low) : fmt::format("{:g} to {:g}", low, high);
  }
};

double component(std::span<const double> means, std::size_t index) {
  return index < means.size() ? means[index] : 1 - std::accumulate(means.begin(), means.end(), 0.0);
}

double distance(std::span<const double> one, std::span<const double> other) {
  double largest = 0;
  for (std::size_t i = 0; i <= one.size(); ++i)
    largest = std::max(largest, std::abs(component(one, i) - component(other, i)));
  return largest;
}

const Validity::Alloy& nearest_to(const std::vector<Validity::Alloy>& alloys, std::span<const double> means) {
  return *std::ranges::min_element(alloys, {}, [&](const auto& one) { return distance(one.means, means); });
}

/// The model and the spacing, under dotted keys.
Json flat(const Json& physics) {
  const Json pointers = Json{{"model", physics.at("model")}}.flatten();
  Json keys{{"grid.spacing", physics.at("grid").at("spacing")}};
  for (const auto& [pointer, value] : pointers.items()) {
    std::string key = pointer.substr(1);
    std::ranges::replace(key, '/', '.');
    keys[key] = value;
  }
  return keys;
}

void add_alloy(std::vector<Validity::Alloy>& alloys, Validity::Alloy alloy) {
  for (double& mean : alloy.means) mean = std::round(mean * 1000) / 1000;
  const auto same = std::ranges::find(alloys, alloy.means, &Validity::Alloy::means);
  if (same == alloys.end()) {
    alloys.push_back(std::move(alloy));
  } else {
    same->separation = std::min(same->separation, alloy.separation);
  }
}

void add_leaps(Span& leaps, const WindowSet& train, const WindowSet::Item& window) {
  const auto times = std::span(train.sources[window.shard].times).first(window.frames.back() + 1);
  const auto [first, end] = leap_targets(times, window.frames.front(), train.network);
  for (const std::size_t target : {first, end - 1}) {
    leaps.include(
        std::clamp(times[target] - times[window.frames.front()], train.network.shortest, train.network.longest));
  }
}

}  // namespace

double separation(const Model& physics, const Frame& frame) {
  const auto* wells = std::get_if<DoubleWell>(&physics.free_energy);
  const double low = wells != nullptr ? wells->low : 0, high = wells != nullptr ? wells->high : 1;
  double variance = 0, most = 0;
  const auto add = [&](std::span<const float> values) {
    Moments moments;
    moments.add(values);
    variance += moments.deviation() * moments.deviation();
    most += (moments.mean() - low) * (high - moments.mean());
  };
  for (int field = 0; field < frame.fields; ++field) add(frame.field(field));
  if (frame.fields == 2) {
    std::vector<float> both(frame.field(0).size());  // 1 - C, which varies as C does.
    std::ranges::transform(frame.field(0), frame.field(1), both.begin(), std::plus{});
    add(both);
  }
  return most > 0 ? std::sqrt(variance / most) : 0;
}

double steepness(const Grid& grid, const Frame& frame) {
  const Index width = frame.size[1];
  float largest = 0;
  const auto compare = [&](const float* values, Index step, Index count) {
    float most = largest;
#pragma omp simd reduction(max : most)
    for (Index i = 0; i < count; ++i) most = std::max(most, std::abs(values[i + step] - values[i]));
    largest = most;
  };
  for (int field = 0; field < frame.fields; ++field) {
    const float* values = frame.field(field).data();
    compare(values, width, volume(frame.size) - width);
    for (Index x = 0; x < frame.size[0]; ++x) compare(values + x * width, 1, width - 1);
    if (grid.boundary[0] == Boundary::periodic) compare(values, volume(frame.size) - width, width);
    if (grid.boundary[1] != Boundary::periodic) continue;
    for (Index x = 0; x < frame.size[0]; ++x) compare(values + x * width, width - 1, 1);
  }
  return largest;
}

std::optional<std::string> Validity::against_physics(const SimulationConfig& config) const {
  if (config.grid.dimensions != 2) return "the grid is three-dimensional, and the networks work in two dimensions";
  const Json wanted = flat(physics_of(config));
  const auto is_fixed = [&](const std::string& key) {
    return std::ranges::none_of(conditions, [&](const std::string& name) { return key.starts_with("model." + name); });
  };
  std::vector<Json> alike;
  for (const Json& one : physics) alike.push_back(flat(one));
  std::vector<std::string> keys{"model.kind", "model.free_energy"};
  for (const auto& [key, value] : wanted.items()) keys.push_back(key);
  const auto conditioned = std::ranges::stable_partition(keys, is_fixed);
  for (const std::string& key : std::span(keys.begin(), conditioned.begin())) {
    const Json example = alike.front().value(key, Json());
    std::erase_if(alike, [&](const Json& one) { return one.value(key, Json()) != wanted[key]; });
    if (!alike.empty()) continue;
    return fmt::format("{} is {}, but the model was trained {}", key, wanted[key].dump(),
                       example.is_null() ? "without it" : "on " + example.dump());
  }
  for (const std::string& key : conditioned) {
    Span range;
    for (const Json& one : alike) range.include(one.at(key));
    if (range.holds(wanted[key], 0)) continue;
    return fmt::format("{} is {}, but the model was trained on {}", key, wanted[key].dump(), range.text());
  }
  return std::nullopt;
}

std::optional<std::string> Validity::against_means(std::span<const double> means) const {
  for (std::size_t i = 0; i <= means.size(); ++i) {
    Span range;
    for (const Alloy& alloy : alloys) range.include(component(alloy.means, i));
    if (range.holds(component(means, i), margin)) continue;
    return fmt::format("the mean of {} is {:.3f}, but the model was trained on {}", "ABC"[i], component(means, i),
                       range.text());
  }
  const Alloy& nearest = nearest_to(alloys, means);
  if (distance(nearest.means, means) <= neighbourhood) return std::nullopt;
  return fmt::format("the means are ({:.3f}), and the nearest that the model was trained on are ({})",
                     fmt::join(means, ", "), fmt::join(nearest.means, ", "));
}

std::optional<std::string> Validity::against_state(const SimulationConfig& config, const Frame& frame) const {
  const std::vector<double> means = mean_composition(frame);
  const double reach = distance(nearest_to(alloys, means).means, means) + margin;
  Span trained;
  for (const Alloy& alloy : alloys) {
    if (distance(alloy.means, means) <= reach) trained.include(alloy.separation);
  }
  if (const double found = separation(config.model, frame); found < least_separation * trained.low) {
    return fmt::format(
        "the alloy is too little separated: its separation is {:.2f}, and the model was trained on {:.2f} or more",
        found, trained.low);
  }
  if (const double found = steepness(config.grid, frame); found > most_steepness * steepest) {
    return fmt::format(
        "the interfaces are too sharp: neighbouring cells, perhaps across a periodic edge, differ by {:.2f}, and in "
        "training by {:.2f} at most",
        found, steepest);
  }
  return std::nullopt;
}

std::optional<std::string> Validity::against(const SimulationConfig& config, const Frame& frame) const {
  if (auto cause = against_physics(config)) return cause;
  if (auto cause = against_means(mean_composition(frame))) return cause;
  return against_state(config, frame);
}

Validity gather_validity(const WindowSet& train) {
  Validity validity{.physics = Json::array(), .conditions = train.network.conditions, .alloys = {}};
  for (const std::string& physics : train.physics) validity.physics.push_back(Json::parse(physics));
  std::map<std::size_t, std::set<std::size_t>> starts;
  Span leaps;
  for (const WindowSet::Item& window : train.windows) {
    starts[window.shard].insert(window.frames.front());
    add_leaps(leaps, train, window);
  }
  for (const auto& [number, frames] : starts) {
    const Shard shard(train.shards[number]);
    const Model& physics = shard.config().model;
    const Frame first = shard.read(*frames.begin()), last = shard.read(*frames.rbegin());
    const double least = std::min(separation(physics, first), separation(physics, last));
    for (const Relabelling& relabel : train.training.augment ? symmetries(physics) : std::vector<Relabelling>(1)) {
      add_alloy(validity.alloys, {relabel(mean_composition(first)), least});
    }
    validity.steepest = std::max({validity.steepest, steepness(shard.grid(), first), steepness(shard.grid(), last)});
  }
  validity.shortest = leaps.low;
  validity.longest = leaps.high;
  return validity;
}

}  // namespace phasecast::learn
