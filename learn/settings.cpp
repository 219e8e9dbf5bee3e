#include "learn/settings.hpp"

#include <fmt/core.h>

#include <set>

#include "learn/forms.hpp"
#include "learn/reading.hpp"

namespace phasecast::learn {
namespace {

using namespace reading;

std::vector<int> per_level(const Setting& list, const std::vector<int>& fallback) {
  if (!list.present()) return fallback;
  std::vector<int> counts;
  for (const Setting& item : list.items()) counts.push_back(static_cast<int>(item.integer()));
  return counts;
}

std::vector<std::string> sorted_words(const Setting& list) {
  std::set<std::string> chosen;
  for (const Setting& item : list.items()) chosen.insert(item.text());
  return {chosen.begin(), chosen.end()};
}

NetworkSettings read_recurrent(const Setting& section, const NetworkSettings& defaults) {
  const NetworkSettings network{
      .cell = read_choice_or(defaults.cell, section["cell"], cell_names),
      .filters = per_level(section["filters"], defaults.filters),
      .hidden = count_or(defaults.hidden, section["hidden"]),
      .layers = count_or(defaults.layers, section["layers"]),
      .kernel = count_or(defaults.kernel, section["kernel"]),
      .input_frames = count_or(defaults.input_frames, section["input_frames"]),
      .interval = section["interval"].number_or(defaults.interval),
      .representation = read_choice_or(defaults.representation, section["representation"], representation_names),
      .initialisation = read_choice_or(defaults.initialisation, section["initialisation"], initialisation_names)};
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
  network.filters = per_level(section["filters"], network.filters);
  if (std::ranges::any_of(network.filters, [](int filters) { return filters % 32 != 0; })) {
    section["filters"].fail("a leap network's filters must be multiples of 32");
  }
  if (network.blocks.size() != network.filters.size()) {
    network.blocks.assign(network.filters.size(), 1);
    network.blocks.front() = 2;
  }
  network.blocks = per_level(section["blocks"], network.blocks);
  if (network.blocks.size() != network.filters.size()) {
    section["blocks"].fail(
        fmt::format("expected a count for each of the {} levels of filters", network.filters.size()));
  }
}

NetworkSettings read_leap(const Setting& section, NetworkSettings network) {
  read_levels(section, network);
  network.shortest = section["shortest"].number_or(network.shortest);
  network.longest = section["longest"].number_or(network.longest, {.lowest = network.shortest});
  if (network.longest < network.shortest)
    section["shortest"].fail(fmt::format("is above longest, {}", network.longest));
  network.interval = section["interval"].number_or(std::clamp(network.interval, network.shortest, network.longest),
                                                   {.lowest = network.shortest, .highest = network.longest});
  network.potential = section["potential"].flag_or(network.potential);
  if (section["conditions"].present()) network.conditions = sorted_words(section["conditions"]);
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
  const Kind kind = read_choice_or(defaults.kind, section["kind"], network_kinds);
  check(section, network_form(kind));
  if (kind == Kind::leap) return read_leap(section, defaults.kind == kind ? defaults : default_leap());
  return read_recurrent(section, defaults.kind == kind ? defaults : NetworkSettings{});
}

TrainingSettings read_training(const Setting& section, Kind kind) {
  check(section, training_form());
  for (const char* key : {"unroll", "augment"}) {
    if (kind != Kind::leap && section[key].present()) section[key].fail("applies only to networks of kind: leap");
  }
  refuse_both(section["updates"], section["epochs"]);
  TrainingSettings training = default_training(kind);
  training.seed = section["seed"].integer_or(training.seed);
  training.epochs = section["epochs"].integer_or(training.epochs);
  if (section["updates"].present()) training.updates = section["updates"].integer();
  training.batch = count_or(training.batch, section["batch"]);
  training.learning_rate = section["learning_rate"].number_or(training.learning_rate);
  training.schedule = read_choice_or(training.schedule, section["schedule"], schedule_names);
  training.from_separation = section["from"].text_or("") == "separation";
  if (!training.from_separation) training.from = time_if_given(section["from"]);
  training.to = time_if_given(section["to"], after(training.from));
  training.every = time_if_given(section["every"]);
  Names parts(network_parts.begin(), network_parts.end());
  if (kind == Kind::leap) std::erase(parts, "recurrent");
  check(section["freeze"], form::list(form::choice(parts)));
  training.freeze = sorted_words(section["freeze"]);
  if (training.freeze.size() == parts.size()) section["freeze"].fail("leaves nothing to train");
  training.optimiser = read_choice_or(training.optimiser, section["optimiser"], optimiser_names);
  training.weight_decay = section["weight_decay"].number_or(training.weight_decay);
  training.unroll = count_or(training.unroll, section["unroll"]);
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
          {"cell", name_of(network.cell, cell_names)},
          {"filters", network.filters},
          {"hidden", network.hidden},
          {"layers", network.layers},
          {"kernel", network.kernel},
          {"input_frames", network.input_frames},
          {"interval", network.interval},
          {"representation", name_of(network.representation, representation_names)},
          {"initialisation", name_of(network.initialisation, initialisation_names)}};
}

Json resolved(const TrainingSettings& training) {
  Json section{{"seed", training.seed},
               {training.updates ? "updates" : "epochs", training.updates.value_or(training.epochs)},
               {"batch", training.batch},
               {"learning_rate", training.learning_rate},
               {"schedule", name_of(training.schedule, schedule_names)},
               {"freeze", training.freeze}};
  add_if_set(section, "from", training.from);
  if (training.from_separation) section["from"] = "separation";
  add_if_set(section, "to", training.to);
  add_if_set(section, "every", training.every);
  // Stored models are compared with this text, so a recurrent network's has these keys only where they are used.
  const bool leaps = training.kind == Kind::leap;
  if (leaps || training.optimiser != Descent::adam) section["optimiser"] = name_of(training.optimiser, optimiser_names);
  if (leaps || training.weight_decay != 0) section["weight_decay"] = training.weight_decay;
  if (leaps) section.update({{"unroll", training.unroll}, {"augment", training.augment}});
  return section;
}

}  // namespace phasecast::learn
