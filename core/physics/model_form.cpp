#include "core/physics/model_form.hpp"

#include <fmt/core.h>

namespace phasecast {
namespace {

using namespace form;

Form mobility_form(int fields) {
  const Form rate = number(positive);
  if (fields == 1) return either({rate, map({{"degenerate", rate, "This constant times c (1 - c)"}})});
  return map({{"AA", rate, "Of the constant matrix [[AA, -AB], [-AB, BB]]"},
              {"BB", rate, "Of the constant matrix"},
              {"AB", number(), "Of the constant matrix"},
              {"A", rate, "Component A's own, for a matrix that depends on composition"},
              {"B", rate, "Component B's own"},
              {"C", rate, "Component C's own"}});
}

// "chi" is a number, "chi.AB" a map's member, and "wells.0" a list's item.
Keys parameter_keys(const Parameters& parameters) {
  Keys keys;
  for (const auto& [dotted, fallback] : parameters) {
    const std::size_t dot = dotted.find('.');
    const std::string name = dotted.substr(0, dot), part = dot == std::string::npos ? "" : dotted.substr(dot + 1);
    if (keys.empty() || keys.back().name != name) {
      keys.push_back({name, part.empty() ? number() : part == "0" ? list(number()) : map({}), "Of the free energy"});
    }
    Key& key = keys.back();
    if (key.form.kind == Form::Kind::map) key.form.keys.push_back({part, number(), "Of the free energy"});
    key.help += fmt::format("; {} defaults to {}", dotted, fallback);
  }
  return keys;
}

}  // namespace

Form model_form(int fields, std::string_view free_energy, const Parameters& parameters) {
  return map(joined({{{"kind", choice({kind_names[fields - 1]}), "Two components or three"},
                      {"free_energy", choice({free_energy}), "The form of the bulk energy"},
                      {"mobility", mobility_form(fields), "M in dc/dt = div(M grad mu)"}},
                     parameter_keys(parameters)}));
}

Form model_form() {
  std::vector<Form> models;
  for_each_free_energy(
      [&](const auto& energy) { models.push_back(model_form(energy.fields, energy.name, energy.parameters())); });
  return section("model", either(models));
}

}  // namespace phasecast
