#include "learn/evaluate/settings.hpp"

#include <set>

#include "learn/forms.hpp"
#include "learn/reading.hpp"

namespace phasecast::learn {
namespace {

using namespace reading;

std::vector<double> numbers_or(const Setting& list, const std::vector<double>& fallback) {
  if (!list.present()) return fallback;
  std::set<double> numbers;
  for (const Setting& item : one_or_many(list)) numbers.insert(item.number());
  return {numbers.begin(), numbers.end()};
}

void read_keep(const Setting& keep, EvaluationSettings& evaluation) {
  if (keep.present() && !keep.is_list()) {
    evaluation.keep_all = true;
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

EvaluationSettings read_evaluation(const Setting& section) {
  check(section, evaluation_form());
  refuse_both(section["steps"], section["to"]);
  EvaluationSettings evaluation;
  evaluation.kind = read_choice_or(evaluation.kind, section["kind"], evaluation_kinds);
  const auto only_for = [&](Protocol kind, const char* key) {
    if (section[key].present() && evaluation.kind != kind) {
      section[key].fail("applies only to kind: " + std::string(name_of(kind, evaluation_kinds)));
    }
    return section[key];
  };
  evaluation.from = time_if_given(section["from"]);
  evaluation.to = time_if_given(section["to"], after(evaluation.from));
  if (section["steps"].present()) evaluation.steps = section["steps"].integer();
  evaluation.every = time_if_given(only_for(Protocol::one_step, "every"));
  evaluation.leap = count_or(evaluation.leap, only_for(Protocol::alternation, "leap"));
  evaluation.solve = count_or(evaluation.solve, only_for(Protocol::alternation, "solve"));
  evaluation.interval = time_if_given(section["interval"]);
  SpeedSettings& speed = evaluation.speed;
  speed.leaps = numbers_or(only_for(Protocol::speed, "leaps"), {});
  speed.hybrid = numbers_or(only_for(Protocol::speed, "hybrid"), speed.hybrid);
  speed.solver = numbers_or(only_for(Protocol::speed, "solver"), speed.solver);
  speed.coarsen = numbers_or(only_for(Protocol::speed, "coarsen"), speed.coarsen);
  if (evaluation.kind == Protocol::speed && section["keep"].present())
    section["keep"].fail("does not apply to kind: speed");
  read_keep(section["keep"], evaluation);
  return evaluation;
}

void fit_evaluation(EvaluationSettings& evaluation, const NetworkSettings& network, const Setting& section) {
  if (network.kind != Kind::leap) {
    if (evaluation.interval) section["interval"].fail("applies only to leap models");
    if (evaluation.kind == Protocol::speed) section["kind"].fail("speed applies only to leap models");
    return;
  }
  for (const char* key : {"interval", "leaps"}) {
    for (const Setting& item : one_or_many(section[key]))
      item.number({.lowest = network.shortest, .highest = network.longest});
  }
  std::vector<double>& leaps = evaluation.speed.leaps;
  if (evaluation.kind != Protocol::speed || !leaps.empty()) return;
  leaps = {network.longest};
  while (leaps.front() / 2 >= network.interval) leaps.insert(leaps.begin(), leaps.front() / 2);
}

Json resolved(const EvaluationSettings& evaluation) {
  Json section{{"kind", name_of(evaluation.kind, evaluation_kinds)},
               {"keep", evaluation.keep_all ? Json("all") : Json(evaluation.keep)}};
  add_if_set(section, "from", evaluation.from);
  add_if_set(section, "to", evaluation.to);
  add_if_set(section, "steps", evaluation.steps);
  add_if_set(section, "every", evaluation.every);
  if (evaluation.kind == Protocol::alternation) {
    section["leap"] = evaluation.leap;
    section["solve"] = evaluation.solve;
  }
  add_if_set(section, "interval", evaluation.interval);
  if (const SpeedSettings& speed = evaluation.speed; evaluation.kind == Protocol::speed) {
    section.erase("keep");
    section.update(
        {{"leaps", speed.leaps}, {"hybrid", speed.hybrid}, {"solver", speed.solver}, {"coarsen", speed.coarsen}});
  }
  return section;
}

}  // namespace phasecast::learn
