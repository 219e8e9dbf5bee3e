#include "campaign/plan/claims.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace phasecast::campaign {
namespace {

struct Catalogue {
  const std::vector<Point>& points;
  const std::vector<TrainedModel>& models;
  const std::vector<Study>& studies;
};

const Study* read_study(const Setting& name, const std::vector<Study>& studies) {
  std::vector<std::string_view> names;
  names.reserve(studies.size());
  for (const Study& study : studies) names.push_back(study.name);
  return &studies[read_choice<std::size_t>(name, names)];
}

template <class Keep>
void narrow(std::vector<const Case*>& cases, const Setting& filter, const Keep& keep) {
  std::erase_if(cases, [&](const Case* one) { return !keep(*one); });
  if (cases.empty()) filter.fail("the study measures nothing that matches this");
}

template <class Tagged>
void narrow_to(std::vector<const Case*>& cases, const Setting& selector, const std::vector<Tagged>& all,
               const Tagged* Case::* member) {
  if (!selector.present()) return;
  const std::vector<const Tagged*> chosen = select(all, selector);
  narrow(cases, selector, [&](const Case& one) { return std::ranges::find(chosen, one.*member) != chosen.end(); });
}

std::vector<const Case*> read_cases(const Setting& settings, const Study& study, const Catalogue& catalogue) {
  std::vector<const Case*> cases;
  cases.reserve(study.cases.size());
  for (const Case& one : study.cases) cases.push_back(&one);
  narrow_to(cases, settings["model"], catalogue.models, &Case::model);
  narrow_to(cases, settings["data"], catalogue.points, &Case::point);
  if (const Setting protocol = settings["protocol"]; protocol.present()) {
    narrow(cases, protocol,
           [&](const Case& one) { return one.protocol == read_choice<Protocol>(protocol, protocol_names); });
  }
  if (const Setting leap = settings["leap"]; leap.present()) {
    narrow(cases, leap, [&](const Case& one) { return one.leap == leap.integer(); });
  }
  return cases;
}

Quantity read_quantity(const Setting& settings, const Catalogue& catalogue) {
  const Study& study = *read_study(settings["study"], catalogue.studies);
  Quantity quantity;
  quantity.study = study.name;
  quantity.cases = read_cases(settings, study, catalogue);
  quantity.metric = settings["metric"].present() ? read_metric(settings["metric"], study.kind) : study.metrics.front();
  if (study.kind == StudyKind::microstructures) quantity.predictor = Predictor::truth;
  if (settings["predictor"].present())
    quantity.predictor = read_choice<Predictor>(settings["predictor"], predictor_names);
  if (study.kind != StudyKind::speed) {
    if (quantity.predictor > Predictor::truth) settings["predictor"].fail("is measured only in a study of speed");
    if (settings["setting"].present()) settings["setting"].fail("applies only to a study of speed");
  }
  if (settings["setting"].present()) quantity.setting = settings["setting"].number();
  quantity.peak = settings["over"].text_or("mean") == "peak";
  if (quantity.peak && quantity.metric == Metric::skill)
    settings["over"].fail("skill has no peak; state a bound on mse");
  if (quantity.predictor == Predictor::truth && quantity.metric != Metric::free_energy &&
      quantity.metric != Metric::domain_size) {
    settings["predictor"].fail("the truth has only free_energy and domain_size");
  }
  if (const Setting time = settings["time"]; time.present()) {
    quantity.time = time.number();
    for (const Case* one : quantity.cases) {
      if (study.kind != StudyKind::learning && !includes_time(one->times, time.number())) {
        time.fail(fmt::format("the study '{}' scores nothing at this time", study.name));
      }
    }
  }
  return quantity;
}

/// The labels of what a selector says of `tag`.
std::string label_selection(const Setting& selector, const Tag& tag) {
  std::vector<std::string_view> parts;
  for (const Choice& choice : tag.choices) {
    if (selector.is_map() && selector[choice.key].present() && choice.key != "data") parts.push_back(choice.label);
  }
  return parts.empty() ? tag.label : fmt::to_string(fmt::join(parts, ", "));
}

/// Names a quantity of an ordering by the keys that its item gives.
std::string label_item(const Setting& item, const Quantity& quantity) {
  if (item["label"].present()) return item["label"].text();
  std::vector<std::string> parts;
  for (const auto& [key, value] : item.members()) {
    if (key == "model") {
      parts.push_back(label_selection(value, *quantity.cases.front()->model));
    } else if (key == "data") {
      parts.push_back(label_selection(value, *quantity.cases.front()->point));
    } else {
      parts.push_back(key == "time" || key == "leap" || key == "setting" ? key + " " + canonical(value)
                                                                         : canonical(value));
    }
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

Claim read_claim(const Setting& entry, const Catalogue& catalogue) {
  Claim claim;
  claim.says = entry["says"].text();
  claim.source = entry["source"].text_or("");
  if (entry["above"].present()) claim.above = entry["above"].number();
  if (entry["below"].present())
    claim.below = entry["below"].number(claim.above ? Range{.lowest = *claim.above, .excludes_lowest = true} : Range{});
  for (const Setting& item : entry["rising"].items()) {
    Setting settings = entry;
    for (const auto& [key, value] : item.members()) settings = settings.with(key, value);
    claim.quantities.push_back(read_quantity(settings, catalogue));
    claim.quantities.back().label = label_item(item, claim.quantities.back());
  }
  if (claim.quantities.empty()) {
    claim.quantities.push_back(read_quantity(entry, catalogue));
    claim.quantities.back().label = entry["label"].text_or("");
  }

  if (claim.quantities.size() == 1 && !claim.above && !claim.below) {
    entry.fail("tests nothing; give below, above, or at least two items under rising");
  }
  return claim;
}

}  // namespace

std::vector<Claim> read_claims(const Setting& list, const std::vector<Point>& points,
                               const std::vector<TrainedModel>& models, const std::vector<Study>& studies) {
  std::vector<Claim> claims;
  for (const Setting& entry : list.items()) claims.push_back(read_claim(entry, {points, models, studies}));
  return claims;
}

}  // namespace phasecast::campaign
