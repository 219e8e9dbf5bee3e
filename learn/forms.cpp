#include "learn/forms.hpp"

#include "core/config/simulation_form.hpp"

namespace phasecast::learn {
namespace {

using namespace form;

constexpr double most_channels = 2048;
constexpr double longest_count = 1e9;

Form recurrent_form() {
  return map({
      {"kind", choice({"recurrent"}), "The paper's networks"},
      {"cell", choice(cell_names), "The recurrent layers' cell"},
      {"filters", list(count(most_channels), {.highest = 8}, "a list of at most 8 levels"),
       "Channels at each level of the autoencoder; [] for none"},
      {"hidden", count(most_channels), "Channels of the recurrent state"},
      {"layers", count(8), "Recurrent layers"},
      {"kernel", count(9), "Width of every convolution; odd"},
      {"input_frames", count(64), "Frames that each forecast reads"},
      {"interval", number(positive), "Time between input frames, and to the forecast"},
      {"representation", choice(representation_names), "What the network sees"},
      {"initialisation", choice(initialisation_names), "Of the first weights"},
  });
}

Form leap_form() {
  return map({
      {"kind", choice({"leap"}), "The conservative network"},
      {"filters", list(count(most_channels), {.lowest = 1, .highest = 5}, "1 to 5 levels"),
       "Channels at each level; multiples of 32"},
      {"blocks", list(count(16)), "Residual blocks at each level"},
      {"interval", number(positive), "The preferred leap"},
      {"shortest", number(positive), "The shortest leap to train for"},
      {"longest", number(positive), "The longest leap to train for"},
      {"potential", flag(), "Whether it is shown the chemical potential"},
      {"conditions", list(choice({"barrier", "chi", "kappa"})), "Physics that it takes as input"},
  });
}

Form paths() { return one_or_many(text()); }

}  // namespace

const Form& network_form(Kind kind) {
  static const Form recurrent = recurrent_form(), leap = leap_form();
  return kind == Kind::leap ? leap : recurrent;
}

const Form& training_form() {
  static const Form training = map({
      {"seed", integer(non_negative), "Decides the first weights and the order of the windows"},
      {"epochs", count(longest_count), "Passes over the windows"},
      {"updates", count(longest_count), "In place of epochs"},
      {"batch", count(1 << 16), "Windows per update, over all ranks"},
      {"learning_rate", number(positive), "The optimiser's largest rate"},
      {"schedule", choice(schedule_names), "Of the learning rate"},
      {"from", either({choice({"separation"}), number()}), "Windows start at this time, or as each alloy separates"},
      {"to", number(), "Windows end before this time"},
      {"every", number(positive), "Time between windows"},
      {"freeze", list(choice({network_parts.begin(), network_parts.end()})), "With start_from: the parts to keep"},
      {"optimiser", choice(optimiser_names), "The method of descent"},
      {"weight_decay", number({.lowest = 0, .highest = 1}), "Each update shrinks the weights by this times the rate"},
      {"unroll", count(16), "Leap networks: leaps in a row, each from the forecast before it"},
      {"augment", flag(), "Leap networks: whether to flip, shift and relabel the windows"},
  });
  return training;
}

const Form& evaluation_form() {
  static const Form evaluation = map({
      {"kind", choice(evaluation_kinds), "What is scored"},
      {"from", number(), "The time of the last true input frame"},
      {"to", number(), "The time of the last forecast"},
      {"steps", count(longest_count), "In place of to: intervals after from"},
      {"every", number(positive), "one_step: time between scored forecasts"},
      {"leap", count(1e6), "alternation: frames by the network"},
      {"solve", count(1e6), "alternation: frames by the solver"},
      {"keep", either({choice({"all"}), list(number())}), "Times whose forecasts are kept as shards"},
      {"interval", number(positive), "For a leap model, in place of its own"},
      {"leaps", one_or_many(number(positive)), "speed: the model's leaps, as lengths of time"},
      {"hybrid", one_or_many(number(positive)), "speed: the hybrid's tolerances"},
      {"solver", one_or_many(number(solver_tolerances)), "speed: the solver's tolerances"},
      {"coarsen", one_or_many(number({.lowest = 1, .excludes_lowest = true})),
       "speed: how many times as wide the coarse solver's cells are"},
  });
  return evaluation;
}

Keys trainer_keys() {
  return {{"network", section("network", either({network_form(Kind::recurrent), network_form(Kind::leap)})),
           "The forecaster's layers"},
          {"training", section("training", training_form()), "Its windows and optimiser"}};
}

Form training_file_form() {
  const Form splits = map({{"train", paths(), "Shards or folders"}, {"valid", paths(), "Shards or folders"}});
  return map(joined({trainer_keys(),
                     {{"data", either({paths(), splits}), "Shards or folders; of a data set, train and valid"},
                      {"start_from", text(), "binary, ternary or a model's file, to fine-tune"},
                      {"device", choice(device_names), "What trains it"},
                      {"precision", choice(precision_names), "On a GPU"}}}));
}

Form evaluation_file_form() {
  return map({{"model", text(), "binary, ternary or a model's file"},
              {"data", paths(), "Shards or folders; of a data set, its test split"},
              {"evaluation", section("evaluation", evaluation_form()), "The forecasts to score"}});
}

}  // namespace phasecast::learn
