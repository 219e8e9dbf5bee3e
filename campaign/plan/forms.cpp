#include "campaign/plan/forms.hpp"

#include "core/config/simulation_form.hpp"
#include "learn/forms.hpp"

namespace phasecast::campaign {
namespace {

using namespace form;

Form filter() { return map({}, anything()); }

Form selector() {
  return one_or_many(either({text(), map({{"name", text(), "The entry, beside swept keys"}}, anything())}));
}

Form seeds() { return either({integer({.lowest = 0, .highest = most_tasks}), list(integer(non_negative))}); }

Form times() { return one_or_many(number(non_negative)); }

Keys resource_keys() {
  return {{"label", text(), "Its name in the report"},
          {"ranks", count(1 << 20), "MPI ranks for each task"},
          {"threads", count(1 << 10), "Threads for each rank"}};
}

/// Every dotted key within `form`. Their values are checked once they are in place.
Keys dotted_keys(const Form& form, const std::string& prefix) {
  Keys keys;
  for (const Key& key : form.keys) {
    keys = joined({keys, {{prefix + key.name, anything(), key.help}}, dotted_keys(key.form, prefix + key.name + ".")});
  }
  for (const Form& part : form.parts) keys = joined({keys, dotted_keys(part, prefix)});
  return keys;
}

Form sweep_form(const Form& swept) {
  const Keys axes = dotted_keys(swept, "");
  return map(joined({{{"zip", one_or_many(filter()), "Dotted keys whose lists vary together"},
                      {"sample", section("sample", sample_form()), "An axis of sampled points"},
                      {"exclude", one_or_many(filter()), "Combinations to leave out"}},
                     axes}),
             anything());
}

Form data_set_form() {
  const Form split = map({{"train", seeds(), "A count of trajectories, or their seeds"},
                          {"valid", seeds(), "A count of trajectories, or their seeds"},
                          {"test", seeds(), "A count of trajectories, or their seeds"}});
  return map(joined({{{"simulation", section("simulation", either({simulation_form(), text()})),
                       "A simulation's settings, or the path of its file"},
                      {"folder", text(), "In place of all other keys: a data set that exists, such as an imported one"},
                      {"sweep", sweep_form(simulation_form()), "Dotted keys of the simulation, each with its values"},
                      {"split", split, "Each point's trajectories"},
                      {"hold_out", one_or_many(filter()), "The points that get test trajectories only"},
                      {"cells_per_rank", integer({.lowest = 1024, .highest = 1e15}), "In place of ranks"},
                      {"device", choice({"cpu", "gpu"}), "What steps the simulations"}},
                     resource_keys()}));
}

Form model_entry_form() {
  const Keys keys = joined({{{"data", selector(), "The points to train on"},
                             {"start_from", selector(), "An earlier model to fine-tune"},
                             {"seeds", seeds(), "A count or a list; each variant is trained once for each"},
                             {"file", one_or_many(text()), "In place of training: binary, ternary or a model's file"},
                             {"interval", number(positive), "The leap at which studies run a leap model"},
                             {"core_hours", number(positive), "What its data and training cost"}},
                            learn::trainer_keys(),
                            resource_keys()});
  Keys swept = keys;
  std::erase_if(swept, [](const Key& key) { return std::ranges::count(sweepable_sections, key.name) == 0; });
  return map(joined({keys, {{"sweep", sweep_form(map(swept)), "Dotted keys of this entry, each with its values"}}}));
}

Keys evaluation_keys(const Names& names) {
  Keys keys = learn::evaluation_form().keys;
  std::erase_if(keys, [&](const Key& key) { return std::ranges::count(names, key.name) == 0; });
  return keys;
}

Keys own_keys(StudyKind kind) {
  const Key models{"models", selector(), "The models to study"}, data{"data", selector(), "The points to study"};
  const Key show{"show", times(), "The times to picture"}, combine{"combine", flag(), "Whether all data share a chart"};
  const Key leaps{"leaps", either({integer({.lowest = 0, .highest = most_tasks}), list(count(1e6))}),
                  "Numbers of frames to leap: a list, or the largest"};
  const Keys test{models,
                  data,
                  {"protocol", one_or_many(choice(protocol_names)), "The trajectories to test on"},
                  {"bound", number(positive), "An upper limit on the first metric"}};
  switch (kind) {
    case StudyKind::microstructures:
      return {data, show, combine};
    case StudyKind::learning:
      return {models, combine};
    case StudyKind::one_step:
      return joined({test, {show, combine}, evaluation_keys({"from", "to", "steps", "every"})});
    case StudyKind::rollout:
      return joined({test, {show, combine}, evaluation_keys({"from", "to", "steps"})});
    case StudyKind::restart:
      return joined({test,
                     {show, combine, leaps, {"at", times(), "When the restarted runs are compared"}},
                     evaluation_keys({"from"})});
    case StudyKind::alternation:
      return joined({test, {show, combine, leaps}, evaluation_keys({"from", "to", "steps", "solve"})});
    default:
      return joined({test, evaluation_keys({"from", "to", "leaps", "hybrid", "solver", "coarsen"})});
  }
}

Form any_study_form() {
  std::vector<Form> kinds;
  kinds.reserve(study_kinds.size());
  for (std::size_t kind = 0; kind < study_kinds.size(); ++kind)
    kinds.push_back(study_form(static_cast<StudyKind>(kind)));
  return section("study", either(kinds));
}

Form claim_form() {
  const Keys quantity{
      {"study", text(), "The study that measures it"},
      {"metric", choice(metric_names), "One of the study's"},
      {"model", selector(), "Narrows the study to these models"},
      {"data", selector(), "Narrows the study to these points"},
      {"protocol", choice(protocol_names), "Narrows the study to this protocol"},
      {"leap", integer(positive), "Narrows the study to this leap"},
      {"time", number(), "Narrows the study to this time, or epoch"},
      {"predictor", choice(predictor_names), "Whose scores count"},
      {"over", choice({"mean", "peak"}), "How a seed's scores become one"},
      {"label", text(), "Its name in the report"},
      {"setting", number(positive), "Narrows a study of speed to one of the predictor's settings"},
  };
  return map(joined({{{"says", text(), "The claim in words"},
                      {"source", text(), "Where it was made"},
                      {"below", number(), "An upper bound"},
                      {"above", number(), "A lower bound"},
                      {"rising", list(map(quantity)), "Quantities in rising order, each overriding the claim's keys"}},
                     quantity}));
}

}  // namespace

Form sample_form() {
  const Form range = map({
      {"from", number(), "The lowest value"},
      {"to", number(), "The highest value"},
      {"log", flag(), "Whether to spread the values evenly in their logarithm"},
      {"whole", flag(), "Whether the values are whole numbers"},
      {"simplex", number({.lowest = 0, .highest = 0.33, .excludes_lowest = true}),
       "Alone: ternary compositions with every fraction at least this"},
  });
  return map({
      {"method", choice({"sobol", "latin_hypercube"}), "How the points are spread"},
      {"count", count(most_tasks), "Points to draw"},
      {"seed", integer(non_negative), "Of the points"},
      {"over",
       map({}, either({list(number(), {.lowest = 2, .highest = 2},
                            "[LOW, HIGH], {from: LOW, to: HIGH, log: true, whole: true} or {simplex: LEAST_FRACTION}"),
                       range})),
       "Dotted keys, each with its range"},
  });
}

Form study_form(StudyKind kind) {
  return map(joined({{{"kind", choice({name_of(kind, study_kinds)}), "What it measures"},
                      {"title", text(), "Its heading in the report"},
                      {"text", text(), "A paragraph under it"},
                      {"metrics", one_or_many(choice(metric_names_of(kind))), "Those to chart"}},
                     own_keys(kind)}));
}

Form campaign_form() {
  return map({
      {"title", text(), "The report's heading"},
      {"text", text(), "A paragraph under it"},
      {"data", map({}, data_set_form()), "Data sets, by name"},
      {"models", map({}, model_entry_form()), "Models, by name"},
      {"studies", map({}, any_study_form()), "Studies, by name"},
      {"claims", list(claim_form()), "Statements for the report to test"},
  });
}

}  // namespace phasecast::campaign
