#include "learn/settings.hpp"

#include <fmt/core.h>

#include <set>

#include "learn/reading.hpp"

namespace phasecast::learn {
namespace {

using namespace reading;

const Names kinds{"recurrent", "leap"};
const Names cells{"lstm", "gru", "rnn"};
const Names representations{"pictures", "compositions"};
const Names initialisations{"he", "glorot"};
const Names schedules{"constant", "cosine"};
const Names optimisers{"adam", "soap"};

constexpr int most_channels = 2048;
constexpr std::size_t most_levels = 8, most_leap_levels = 5;

std::vector<int> per_level(const Setting& list, const std::vector<int>& fallback, double most) {
  if (!list.present()) return fallback;
  std::vector<int> counts;
  for (const Setting& item : list.items())
    counts.push_back(static_cast<int>(item.integer({.lowest = 1, .highest = most})));
  if (counts.size() > most_levels) list.fail("at most " + std::to_string(most_levels) + " levels are supported");
  return counts;
}

std::vector<std::string> subset(const Setting& list, const Names& names) {
  std::set<std::string> chosen;
  for (const Setting& item : list.items()) chosen.insert(item.choice(names));
  return {chosen.begin(), chosen.end()};
}

NetworkSettings read_recurrent(const Setting& section, const NetworkSettings& defaults) {
  section.allow({"kind", "cell", "filters", "hidden", "layers", "kernel", "input_frames", "interval", "representation",
                 "initialisation"});
  const NetworkSettings network{
      .cell = choose(section["cell"], defaults.cell, cells),
      .filters = per_level(section["filters"], defaults.filters, most_channels),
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

NetworkSettings default_leap() {
  return {.kind = Kind::leap,
          .filters = {64, 64, 64},
          .input_frames = 1,
          .interval = 100,
          .representation = Representation::compositions};
}

void read_levels(const Setting& section, NetworkSettings& network) {
  network.filters = per_level(section["filters"], network.filters, most_channels);
  if (network.filters.empty() || network.filters.size() > most_leap_levels) {
    section["filters"].fail(fmt::format("expected 1 to {} levels", most_leap_levels));
  }
  if (std::ranges::any_of(network.filters, [](int filters) { return filters % 32 != 0; })) {
    section["filters"].fail("a leap network's filters must be multiples of 32");
  }
  if (network.blocks.size() != network.filters.size()) {
    network.blocks.assign(network.filters.size(), 1);
    network.blocks.front() = 2;
  }
  network.blocks = per_level(section["blocks"], network.blocks, 16);
  if (network.blocks.size() != network.filters.size()) {
    section["blocks"].fail(
        fmt::format("expected a count for each of the {} levels of filters", network.filters.size()));
  }
}

NetworkSettings read_leap(const Setting& section, NetworkSettings network) {
  section.allow({"kind", "filters", "blocks", "interval", "shortest", "longest", "potential", "conditions"});
  read_levels(section, network);
  network.shortest = section["shortest"].number_or(network.shortest, positive);
  network.longest = section["longest"].number_or(network.longest, {.lowest = network.shortest});
  if (network.longest < network.shortest)
    section["shortest"].fail(fmt::format("is above longest, {}", network.longest));
  network.interval = section["interval"].number_or(std::clamp(network.interval, network.shortest, network.longest),
                                                   {.lowest = network.shortest, .highest = network.longest});
  network.potential = section["potential"].flag_or(network.potential);
  if (section["conditions"].present()) network.conditions = subset(section["conditions"], {"barrier", "chi", "kappa"});
  return network;
}

TrainingSettings default_training(Kind kind) {
  TrainingSettings training;
  if (kind == Kind::recurrent) return training;
  training.kind = kind;
  training.learning_rate = 2e-3;
  training.schedule = RateSchedule::cosine;
  training.optimiser = Descent::soap;
  training.weight_decay = 0.05;
  return training;
}

}  // namespace

bool TrainingSettings::freezes(std::string_view parameter) const {
  return std::ranges::any_of(freeze, [&](const std::string& part) { return parameter.starts_with(part); });
}

NetworkSettings read_network(const Setting& section, const NetworkSettings& defaults) {
  const Kind kind = choose(section["kind"], defaults.kind, kinds);
  if (kind == Kind::leap) return read_leap(section, defaults.kind == kind ? defaults : default_leap());
  return read_recurrent(section, defaults.kind == kind ? defaults : NetworkSettings{});
}

TrainingSettings read_training(const Setting& section, Kind kind) {
  section.allow({"seed", "epochs", "updates", "batch", "learning_rate", "schedule", "from", "to", "every", "freeze",
                 "optimiser", "weight_decay", "unroll", "augment"});
  for (const char* key : {"unroll", "augment"}) {
    if (kind != Kind::leap && section[key].present()) section[key].fail("applies only to networks of kind: leap");
  }
  refuse_both(section["updates"], section["epochs"]);
  TrainingSettings training = default_training(kind);
  training.seed = section["seed"].integer_or(training.seed, non_negative);
  training.epochs = section["epochs"].integer_or(training.epochs, lengths);
  if (section["updates"].present()) training.updates = section["updates"].integer(lengths);
  training.batch = count(section["batch"], training.batch, 1 << 16);
  training.learning_rate = section["learning_rate"].number_or(training.learning_rate, positive);
  training.schedule = choose(section["schedule"], training.schedule, schedules);
  training.from_separation = section["from"].text_or("") == "separation";
  if (!training.from_separation) training.from = time_if_given(section["from"]);
  training.to = time_if_given(section["to"], after(training.from));
  training.every = time_if_given(section["every"], positive);
  Names parts(network_parts.begin(), network_parts.end());
  if (kind == Kind::leap) std::erase(parts, "recurrent");
  training.freeze = subset(section["freeze"], parts);
  if (training.freeze.size() == parts.size()) section["freeze"].fail("leaves nothing to train");
  training.optimiser = choose(section["optimiser"], training.optimiser, optimisers);
  training.weight_decay = section["weight_decay"].number_or(training.weight_decay, {.lowest = 0, .highest = 1});
  training.unroll = count(section["unroll"], training.unroll, 16);
  training.augment = section["augment"].flag_or(training.augment);
  return training;
}

std::optional<std::string> incompatibility(const NetworkSettings& one, const NetworkSettings& other) {
  Json first = resolved(one), second = resolved(other);
  for (const char* key : {"kind", "cell", "filters", "blocks", "hidden", "layers", "kernel", "representation",
                          "initialisation", "potential", "conditions"}) {
    if (first[key] != second[key]) return key;
  }
  return std::nullopt;
}

Json resolved(const NetworkSettings& network) {
  if (network.kind == Kind::leap) {
    return {{"kind", "leap"},
            {"filters", network.filters},
            {"blocks", network.blocks},
            {"interval", network.interval},
            {"shortest", network.shortest},
            {"longest", network.longest},
            {"potential", network.potential},
            {"conditions", network.conditions}};
  }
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
  if (training.from_separation) section["from"] = "separation";
  add_if_set(section, "to", training.to);
  add_if_set(section, "every", training.every);
  // Stored models are compared with this text, so a recurrent network's has these keys only where they are used.
  const bool leaps = training.kind == Kind::leap;
  if (leaps || training.optimiser != Descent::adam) section["optimiser"] = name(training.optimiser, optimisers);
  if (leaps || training.weight_decay != 0) section["weight_decay"] = training.weight_decay;
  if (leaps) section.update({{"unroll", training.unroll}, {"augment", training.augment}});
  return section;
}

}  // namespace phasecast::learn
