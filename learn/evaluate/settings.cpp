#include "learn/evaluate/settings.hpp"

#include <set>

#include "learn/reading.hpp"

namespace phasecast::learn {
namespace {

using namespace reading;

const Names protocols{"one_step", "rollout", "alternation"};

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
