#include "core/config/simulation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "core/config/simulation_form.hpp"

namespace phasecast {
namespace {

constexpr double most_cells = 0x1p29 - 1;  // A field's frame is one HDF5 chunk and one MPI message, under 2 GiB.
constexpr std::array<std::string_view, 3> axis_names{"x", "y", "z"};
constexpr std::array<std::string_view, 2> field_names{"A", "B"};

void read_boundaries(const Setting& setting, Grid& grid) {
  if (setting.is_map()) setting.allow({axis_names.begin(), axis_names.begin() + grid.dimensions});
  if (setting.is_list() && std::ssize(setting.items()) != grid.dimensions) {
    setting.fail(fmt::format("expected one boundary, or one for each of the {} axes", grid.dimensions));
  }
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    const Setting own = setting.is_map()    ? setting[axis_names[axis]]
                        : setting.is_list() ? setting.items()[axis]
                                            : setting;
    grid.boundary[axis] = read_choice_or(Boundary::periodic, own, boundary_names);
  }
}

Grid read_grid(const Setting& section) {
  Grid grid;
  if (const Setting size = section["size"]; size.present()) {
    const std::vector<Setting> items = size.items();
    grid.dimensions = static_cast<int>(items.size());
    for (int axis = 0; axis < grid.dimensions; ++axis) grid.size[axis] = items[axis].integer();
    if (static_cast<double>(grid.cells()) > most_cells) {
      size.fail(fmt::format("gives {} cells; the limit is {}", grid.cells(), most_cells));
    }
  }
  grid.spacing = section["spacing"].number_or(1);
  read_boundaries(section["boundary"], grid);
  return grid;
}

// A binary model's one value may stand alone or under A.
Setting field_value(const Setting& setting, int fields, int field) {
  return fields == 1 && !setting.is_map() ? setting : setting[field_names[field]];
}

std::vector<double> read_composition(const Setting& setting, const Model& model, double noise) {
  const int fields = model.fields();
  const std::string_view last = fields == 1 ? "B" : "C";
  if (setting.is_map() && fields == 1) setting.allow({"A", "B"});
  std::vector<double> composition;
  double rest = 1;
  for (int field = 0; field < fields; ++field) {
    const Range range = model.needs_fractions() ? Range{.lowest = 0, .highest = 1} : Range{};
    composition.push_back(field_value(setting, fields, field).number_or(fields == 1 ? 0.5 : 0.25, range));
    rest -= composition.back();
  }
  if (setting.is_map() && std::abs(setting[last].number_or(rest) - rest) > 1e-6) {
    setting[last].fail(fmt::format("the fractions must add up to 1, which leaves {:.6g} for {}", rest, last));
  }
  if (const auto* wells = std::get_if<DoubleWell>(&model.free_energy)) {
    const double lowest = std::min(0.0, wells->low), highest = std::max(1.0, wells->high);
    if (composition[0] < lowest || composition[0] > highest) {
      setting.fail(fmt::format("must be between {} and {}, found {}", lowest, highest, composition[0]));
    }
  }
  if (!model.needs_fractions()) return composition;
  if (rest <= 0 || std::ranges::min(composition) <= 0) {
    setting.fail(fmt::format("is outside the simplex: every fraction must be above 0, and {} is {:.6g}",
                             rest <= 0             ? last
                             : composition[0] <= 0 ? "A"
                                                   : "B",
                             std::min(rest, 0.0)));
  }
  if (const double room = std::min(std::ranges::min(composition), rest / fields); noise >= room) {
    setting.fail(fmt::format("with noise {} some fractions would leave the simplex; set initial.noise below {:.6g}",
                             noise, room));
  }
  return composition;
}

InitialConfig read_initial(const Setting& section, const Model& model) {
  const Setting composition = section["composition"], formula = section["formula"], file = section["file"];
  if (int{composition.present()} + int{formula.present()} + int{file.present()} > 1) {
    section.fail("give only one of composition, formula and file");
  }
  InitialConfig initial;
  initial.noise = section["noise"].number_or(formula.present() || file.present() ? 0 : 0.01);
  initial.seed = section["seed"].integer_or(1);
  if (file.present()) {
    initial.file = file.path();
  } else if (formula.present()) {
    if (formula.is_map()) formula.allow({field_names.begin(), field_names.begin() + model.fields()});
    for (int field = 0; field < model.fields(); ++field) {
      initial.formula.push_back(field_value(formula, model.fields(), field).text());
    }
  } else {
    initial.composition = read_composition(composition, model, initial.noise);
  }
  if (file.present() && initial.file.extension() != ".npy") {
    if (!section["at"].present()) section["at"].fail("is missing; a start from a shard needs its frame's time");
    initial.at = section["at"].number();
  } else if (section["at"].present()) {
    section["at"].fail("applies only when initial.file is a shard");
  }
  return initial;
}

SteppingConfig read_stepping(const Setting& section) {
  SteppingConfig stepping;
  stepping.method = read_choice_or(stepping.method, section["method"], method_names);
  const auto only_if = [&](bool applies, const char* key, const char* methods) {
    if (!applies && section[key].present()) section[key].fail(fmt::format("applies only with method: {}", methods));
    return section[key];
  };
  const bool euler = stepping.method == Method::euler;
  stepping.tolerance = only_if(!euler, "tolerance", "adaptive or implicit").number_or(stepping.tolerance);
  if (const Setting step = only_if(euler, "step", "euler"); step.present()) stepping.step = step.number();
  stepping.petsc_options = only_if(stepping.method == Method::implicit, "petsc", "implicit").text_or("");
  return stepping;
}

Json resolved(const Grid& grid) {
  Json section{{"spacing", grid.spacing}};
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    section["size"].push_back(grid.size[axis]);
    section["boundary"].push_back(name_of(grid.boundary[axis], boundary_names));
  }
  return section;
}

Json resolved(const InitialConfig& initial) {
  Json section{{"noise", initial.noise}, {"seed", initial.seed}};
  for (std::size_t i = 0; i < initial.composition.size(); ++i)
    section["composition"][field_names[i]] = initial.composition[i];
  for (std::size_t i = 0; i < initial.formula.size(); ++i) section["formula"][field_names[i]] = initial.formula[i];
  if (!initial.file.empty()) section["file"] = initial.file.string();
  if (initial.at) section["at"] = *initial.at;
  return section;
}

}  // namespace

SimulationConfig read_simulation(const Setting& settings) {
  check(settings, simulation_form());
  const Setting time = settings["time"];
  SimulationConfig config;
  config.model = read_model(settings["model"]);
  config.grid = read_grid(settings["grid"]);
  config.initial = read_initial(settings["initial"], config.model);
  config.schedule = read_schedule(time, config.initial.at.value_or(0));
  config.stepping = read_stepping(time);
  config.compression = static_cast<int>(settings["output"]["compression"].integer_or(0));
  return config;
}

Json resolved(const SimulationConfig& config) {
  const SteppingConfig& stepping = config.stepping;
  Json time = resolved(config.schedule);
  time["method"] = name_of(stepping.method, method_names);
  if (stepping.method != Method::euler) time["tolerance"] = stepping.tolerance;
  if (stepping.step) time["step"] = *stepping.step;
  if (!stepping.petsc_options.empty()) time["petsc"] = stepping.petsc_options;
  return {{"model", resolved(config.model)},
          {"grid", resolved(config.grid)},
          {"initial", resolved(config.initial)},
          {"time", time},
          {"output", {{"compression", config.compression}}}};
}

}  // namespace phasecast
