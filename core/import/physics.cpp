#include "core/import/physics.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/config/load.hpp"
#include "core/config/simulation_form.hpp"

namespace phasecast::importing {
namespace {

Setting load(const Request& request) {
  const Setting overrides = apply_overrides(Setting(), request.assignments);
  if (overrides["time"].present()) overrides["time"].fail("does not apply; give --interval and --start, or --times");
  overrides.allow({"model", "grid", "output"});
  const Setting all = request.physics.empty() ? overrides : load_settings(request.physics, request.assignments);
  all.allow({"model", "grid", "initial", "time", "output"});
  Setting used;
  for (const char* section : {"model", "grid", "output"}) {
    if (all[section].present()) used = used.with(section, all[section]);
  }
  check(used, simulation_form());
  return used;
}

bool is_given(const Setting& section, std::string_view key) {
  const std::size_t dot = key.find('.');
  const Setting member = section[key.substr(0, dot)];
  return dot != std::string_view::npos && member.is_map() ? is_given(member, key.substr(dot + 1)) : member.present();
}

// A default would be the paper's alloy, and would be wrong without a sign.
Model read_stated_model(const Setting& settings) {
  const Setting section = settings["model"];
  const Model model = section["kind"].present() ? read_model(section) : Model{};
  std::vector<std::string> missing;
  if (!section["kind"].present()) {
    missing.emplace_back("model.kind (binary or ternary) and its parameters");
  } else {
    for (const Parameter& parameter : model.parameters()) {
      if (parameter.key.starts_with("wells") || is_given(section, parameter.key)) continue;
      missing.push_back("model." + parameter.key);
    }
  }
  for (const char* key : {"grid.spacing", "grid.boundary"}) {
    if (!is_given(settings, key)) missing.emplace_back(key);
  }
  if (missing.empty()) return model;
  throw InputError(fmt::format(
      "an import needs the physics that made the data, since free energies, the leap network and the hybrid use it. "
      "Give these in a simulation file with --config, or with --set: {}",
      fmt::join(missing, ", ")));
}

// With c = (value - low) / span and energies divided by span squared, only the barrier changes.
Rescaling move_wells(Model& model, const Setting& section) {
  auto* wells = std::get_if<DoubleWell>(&model.free_energy);
  if (wells == nullptr || (wells->low >= 0 && wells->high <= 1)) return {};
  if (std::holds_alternative<DegenerateMobility>(model.mobility)) {
    section["mobility"].fail("a degenerate mobility needs wells between 0 and 1");
  }
  const Rescaling rescaling{wells->low, wells->high - wells->low};
  *wells = {.barrier = wells->barrier * rescaling.span * rescaling.span, .kappa = wells->kappa};
  return rescaling;
}

}  // namespace

Physics::Physics(const Request& request)
    : settings_(load(request)),
      model_(read_stated_model(settings_)),
      rescaling_(move_wells(model_, settings_["model"])) {}

SimulationConfig Physics::config(const Sizes& size, const std::string& source) const {
  const Setting given = settings_["grid"]["size"];
  // The start is only there to be valid for any wells.
  const Setting sized = settings_.with("initial.file", parse_settings("unused.npy", source));
  SimulationConfig config =
      read_simulation(given.present() ? sized : sized.with("grid.size", parse_settings(shape_text(size), source)));
  if (Sizes(config.grid.size.begin(), config.grid.size.begin() + config.grid.dimensions) != size) {
    given.fail(fmt::format("{} has {} cells; correct this key or remove it", source, fmt::join(size, " x ")));
  }
  config.model = model_;
  config.initial = {};
  return config;
}

}  // namespace phasecast::importing
