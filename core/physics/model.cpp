#include "core/physics/model.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "core/physics/model_form.hpp"

namespace phasecast {
namespace {

bool positive_definite(const Matrix<double, 1>& m) { return m[0][0] > 0; }
bool positive_definite(const Matrix<double, 2>& m) { return m[0][0] > 0 && m[0][0] * m[1][1] > m[0][1] * m[1][0]; }

template <class Energy>
Energy read_energy(const Setting& section) {
  static const Form form = model_form(Energy::fields, Energy::name, Energy{}.parameters());
  check(section, form);
  const Energy energy = Energy::read(section);
  if (!positive_definite(energy.gradient_energy())) {
    section["kappa"].fail("these values give some interfaces no positive energy, so the equations are ill-posed");
  }
  return energy;
}

FreeEnergy read_free_energy(const Setting& section, int fields) {
  std::vector<std::string_view> names;
  for_each_free_energy([&](const auto& energy) {
    if (energy.fields == fields) names.emplace_back(energy.name);
  });
  const std::string name = section["free_energy"].choice_or(names.front(), names);
  FreeEnergy result;
  for_each_free_energy([&]<class Energy>(const Energy&) {
    if (Energy::fields == fields && name == Energy::name) result = read_energy<Energy>(section);
  });
  return result;
}

Mobility read_binary_mobility(const Setting& setting) {
  if (!setting.is_map()) return ConstantBinaryMobility{setting.number_or(1)};
  return DegenerateMobility{setting["degenerate"].number()};
}

Mobility read_ternary_mobility(const Setting& setting) {
  const auto any_of = [&](std::initializer_list<const char*> keys) {
    return std::ranges::any_of(keys, [&](const char* key) { return setting[key].present(); });
  };
  if (any_of({"A", "B", "C"})) {
    if (any_of({"AA", "BB", "AB"})) setting.fail("give either the constants AA, BB, AB or the components' A, B, C");
    return ComponentMobility{setting["A"].number_or(1), setting["B"].number_or(1), setting["C"].number_or(1)};
  }
  const ConstantTernaryMobility mobility{setting["AA"].number_or(1), setting["BB"].number_or(1),
                                         setting["AB"].number_or(0.5)};
  if (!positive_definite(mobility.matrix(Vector<double, 2>{}))) {
    setting.fail("AB squared must be below AA times BB, or the free energy would rise");
  }
  return mobility;
}

}  // namespace

int Model::fields() const {
  return std::visit([](const auto& energy) { return energy.fields; }, free_energy);
}

bool Model::needs_fractions() const {
  return std::visit([](const auto& energy) { return energy.needs_fractions; }, free_energy);
}

Parameters Model::parameters() const {
  const auto parameters_of = [](const auto& part) { return part.parameters(); };
  Parameters all = std::visit(parameters_of, free_energy);
  for (Parameter& parameter : std::visit(parameters_of, mobility)) all.push_back(std::move(parameter));
  return all;
}

Model read_model(const Setting& section) {
  const bool binary = section["kind"].choice_or("ternary", kind_names) == "binary";
  return {read_free_energy(section, binary ? 1 : 2),
          binary ? read_binary_mobility(section["mobility"]) : read_ternary_mobility(section["mobility"])};
}

Json resolved(const Model& model) {
  Json section{{"kind", model.kind()},
               {"free_energy", std::visit([](const auto& energy) { return energy.name; }, model.free_energy)}};
  for (Parameter& parameter : model.parameters()) {
    std::ranges::replace(parameter.key, '.', '/');
    section[Json::json_pointer("/" + parameter.key)] = parameter.value;
  }
  return section;
}

}  // namespace phasecast
