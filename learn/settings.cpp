#include "learn/settings.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

namespace phasecast::learn {
namespace {

// In the order of the enumerations.
using Names = std::vector<std::string_view>;
const Names cells{"lstm", "gru", "rnn"};
const Names representations{"pictures", "compositions"};
const Names initialisations{"he", "glorot"};
const Names schedules{"constant", "cosine"};
const Names protocols{"one_step", "rollout", "alternation"};

constexpr int most_channels = 2048;
constexpr std::size_t most_levels = 8;
constexpr Range lengths{.lowest = 1, .highest = 1e9};

template <class Enum>
std::string_view name(Enum value, const Names& names) {
  return names[static_cast<std::size_t>(value)];
}

template <class Enum>
Enum choose(const Setting& setting, Enum fallback, const Names& names) {
  return static_cast<Enum>(std::ranges::find(names, setting.choice_or(name(fallback, names), names)) - names.begin());
}

int count(const Setting& setting, int fallback, double most) {
  return static_cast<int>(setting.integer_or(fallback, {.lowest = 1, .highest = most}));
}

std::optional<double> time_if_given(const Setting& setting, Range range = {}) {
  return setting.present() ? std::optional(setting.number(range)) : std::nullopt;
}

Range after(std::optional<double> time) { return time ? Range{.lowest = *time, .excludes_lowest = true} : Range{}; }

void refuse_both(const Setting& one, const Setting& other) {
  if (one.present() && other.present()) one.fail("cannot be given together with " + other.key());
}

template <class T>
void add_if_set(Json& section, const char* key, const std::optional<T>& value) {
  if (value) section[key] = *value;
}

std::vector<int> read_filters(const Setting& list) {
  std::vector<int> filters;
  for (const Setting& item : list.items()) {
    filters.push_back(static_cast<int>(item.integer({.lowest = 1, .highest = most_channels})));
  }
  if (filters.size() > most_levels) list.fail("at most " + std::to_string(most_levels) + " levels are supported");
  return filters;
}

std::vector<std::string> read_frozen(const Setting& list) {
  std::set<std::string> parts;
  for (const Setting& item : list.items()) parts.insert(item.choice({network_parts.begin(), network_parts.end()}));
  if (parts.size() == network_parts.size()) list.fail("leaves nothing to train");
  return {parts.begin(), parts.end()};
}

void read_keep(const Setting& keep, EvaluationSettings& evaluation) {
  if (keep.present() && !keep.is_list()) {
    evaluation.keep_all = keep.choice({"all"}) == "all";
    return;
  }
  std::set<double> times;
  for (const Setting& item : keep.items()) {
    Range range = after(evaluation.from);
    range.highest = evaluation.to.value_or(range.highest);
    times.insert(item.number(range));
  }
  evaluation.keep.assign(times.begin(), times.end());
}

}  // namespace

bool TrainingSettings::freezes(std::string_view parameter) const {
  return std::ranges::any_of(freeze, [&](const std::string& part) { return parameter.starts_with(part); });
}

NetworkSettings read_network(const Setting& section, const NetworkSettings& defaults) {
  section.allow({"kind", "cell", "filters", "hidden", "layers", "kernel", "input_frames", "interval", "representation",
                 "initialisation"});
  section["kind"].choice_or("recurrent", {"recurrent"});
  const NetworkSettings network{
      .cell = choose(section["cell"], defaults.cell, cells),
      .filters = section["filters"].present() ? read_filters(section["filters"]) : defaults.filters,
      .hidden = count(section["hidden"], defaults.hidden, most_channels),
      .layers = count(section["layers"], defaults.layers, 8),
      .kernel = count(section["kernel"], defaults.kernel, 9),
      .input_frames = count(section["input_frames"], defaults.input_frames, 64),
      .interval = section["interval"].number_or(defaults.interval, positive),
      .representation = choose(section["representation"], defaults.representation, representations),
      .initialisation = choose(section["initialisation"], defaults.initialisation, initialisations)};
  if (network.kernel % 2 == 0) section["kernel"].fail("must be odd");
  return network;
}

TrainingSettings read_training(const Setting& section) {
  section.allow({"seed", "epochs", "updates", "batch", "learning_rate", "schedule", "from", "to", "every", "freeze"});
  refuse_both(section["updates"], section["epochs"]);
  TrainingSettings training;
  training.seed = section["seed"].integer_or(training.seed, non_negative);
  training.epochs = section["epochs"].integer_or(training.epochs, lengths);
  if (section["updates"].present()) training.updates = section["updates"].integer(lengths);
  training.batch = count(section["batch"], training.batch, 1 << 16);
  training.learning_rate = section["learning_rate"].number_or(training.learning_rate, positive);
  training.schedule = choose(section["schedule"], training.schedule, schedules);
  training.from = time_if_given(section["from"]);
  training.to = time_if_given(section["to"], after(training.from));
  training.every = time_if_given(section["every"], positive);
  training.freeze = read_frozen(section["freeze"]);
  return training;
}

EvaluationSettings read_evaluation(const Setting& section) {
  section.allow({"kind", "from", "to", "steps", "every", "leap", "solve", "keep"});
  refuse_both(section["steps"], section["to"]);
  EvaluationSettings evaluation;
  evaluation.kind = choose(section["kind"], evaluation.kind, protocols);
  const auto only_for = [&](Protocol kind, const char* key) {
    if (section[key].present() && evaluation.kind != kind) {
      section[key].fail("applies only to kind: " + std::string(name(kind, protocols)));
    }
    return section[key];
  };
  evaluation.from = time_if_given(section["from"]);
  evaluation.to = time_if_given(section["to"], after(evaluation.from));
  if (section["steps"].present()) evaluation.steps = section["steps"].integer(lengths);
  evaluation.every = time_if_given(only_for(Protocol::one_step, "every"), positive);
  evaluation.leap = count(only_for(Protocol::alternation, "leap"), evaluation.leap, 1e6);
  evaluation.solve = count(only_for(Protocol::alternation, "solve"), evaluation.solve, 1e6);
  read_keep(section["keep"], evaluation);
  return evaluation;
}

Json resolved(const NetworkSettings& network) {
  return {{"kind", "recurrent"},
          {"cell", name(network.cell, cells)},
          {"filters", network.filters},
          {"hidden", network.hidden},
          {"layers", network.layers},
          {"kernel", network.kernel},
          {"input_frames", network.input_frames},
          {"interval", network.interval},
          {"representation", name(network.representation, representations)},
          {"initialisation", name(network.initialisation, initialisations)}};
}

Json resolved(const TrainingSettings& training) {
  Json section{{"seed", training.seed},
               {training.updates ? "updates" : "epochs", training.updates.value_or(training.epochs)},
               {"batch", training.batch},
               {"learning_rate", training.learning_rate},
               {"schedule", name(training.schedule, schedules)},
               {"freeze", training.freeze}};
  add_if_set(section, "from", training.from);
  add_if_set(section, "to", training.to);
  add_if_set(section, "every", training.every);
  return section;
}

Json resolved(const EvaluationSettings& evaluation) {
  Json section{{"kind", name(evaluation.kind, protocols)},
               {"keep", evaluation.keep_all ? Json("all") : Json(evaluation.keep)}};
  add_if_set(section, "from", evaluation.from);
  add_if_set(section, "to", evaluation.to);
  add_if_set(section, "steps", evaluation.steps);
  add_if_set(section, "every", evaluation.every);
  if (evaluation.kind == Protocol::alternation) {
    section["leap"] = evaluation.leap;
    section["solve"] = evaluation.solve;
  }
  return section;
}

}  // namespace phasecast::learn
