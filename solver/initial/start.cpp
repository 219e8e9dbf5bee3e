#include "solver/initial/start.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <muParser.h>

#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numbers>
#include <regex>

#include "core/error.hpp"
#include "core/store/npy.hpp"
#include "core/store/shard.hpp"
#include "solver/initial/noise.hpp"

namespace phasecast {
namespace {

/// Far beyond any composition, and within the range of the solver's fixed-point sums.
constexpr double largest_value = 1000;

std::string joined(const Extents& values, int dimensions, const char* separator) {
  return fmt::format("{}", fmt::join(values.begin(), values.begin() + dimensions, separator));
}

void append_formula(const std::string& formula, const Grid& grid, const Block& block, std::vector<double>& values) {
  std::array<double, 3> position{};
  try {
    if (std::regex_search(formula, std::regex("[^=<>!]=[^=]"))) throw mu::ParserError("'=' assigns; compare with '=='");
    mu::Parser parser;
    parser.DefineConst("pi", std::numbers::pi);
    for (int axis = 0; axis < grid.dimensions; ++axis) parser.DefineVar(std::string(1, "xyz"[axis]), &position[axis]);
    parser.SetExpr(formula);
    for_each_cell(block, [&](const Extents& cell) {
      for (int axis = 0; axis < 3; ++axis) position[axis] = (static_cast<double>(cell[axis]) + 0.5) * grid.spacing;
      values.push_back(parser.Eval());
    });
    if (parser.GetNumResults() != 1) throw mu::ParserError("a comma separates several results; write decimals as 0.5");
  } catch (const mu::ParserError& error) {
    throw InputError(fmt::format("initial.formula: '{}': {}", formula, error.GetMsg()));
  }
}

bool has_order_parameter(const Model& model) {
  const auto* wells = std::get_if<DoubleWell>(&model.free_energy);
  return wells != nullptr && (wells->low < 0 || wells->high > 1);
}

std::vector<double> from_shard(const SimulationConfig& config, double time, const Block& block) {
  const Shard shard(config.initial.file);
  const Grid& grid = config.grid;
  if (shard.grid().size != grid.size || shard.fields() != config.model.fields()) {
    throw InputError(fmt::format("initial.file: {} holds a {} alloy on {} cells, but model.kind is {} and grid.size {}",
                                 shard.path().string(), shard.config().model.kind(),
                                 joined(shard.grid().size, shard.grid().dimensions, " x "), config.model.kind(),
                                 joined(grid.size, grid.dimensions, " x ")));
  }
  if (shard.grid().spacing != grid.spacing) {
    throw InputError(fmt::format("initial.file: {} has the spacing {}, but grid.spacing is {}", shard.path().string(),
                                 shard.grid().spacing, grid.spacing));
  }
  // An import stores an order parameter as a fraction, and forecasts go on from that.
  if (has_order_parameter(config.model) && !has_order_parameter(shard.config().model) &&
      shard.origin().value("kind", "") != "simulation") {
    throw InputError(fmt::format(
        "initial.file: {} holds fractions from 0 to 1, but model.wells lie outside them. Its own model is {}",
        shard.path().string(), resolved(shard.config().model).dump()));
  }
  return shard.read_block(shard.frame_at(time), block);
}

std::vector<double> base_fields(const SimulationConfig& config, const Block& block) {
  const InitialConfig& initial = config.initial;
  if (initial.at) return from_shard(config, *initial.at, block);
  if (!initial.file.empty()) {
    const NpyField file(initial.file, config.model.fields());
    file.expect(config.grid);
    return file.read(block);
  }
  std::vector<double> values;
  values.reserve(config.model.fields() * block.cells());
  for (const double composition : initial.composition) values.insert(values.end(), block.cells(), composition);
  for (const std::string& formula : initial.formula) append_formula(formula, config.grid, block, values);
  return values;
}

void check_compositions(const SimulationConfig& config, const Block& block, const std::vector<double>& values) {
  const bool fractions = config.model.needs_fractions();
  const int fields = config.model.fields();
  Index index = 0;
  for_each_cell(block, [&](const Extents& cell) {
    double rest = 1;
    for (int component = 0; component <= fields; ++component) {
      const double value = component < fields ? values[component * block.cells() + index] : rest;
      rest -= value;
      if (fractions ? value > 0 : std::abs(value) < largest_value) continue;
      const std::string source =
          config.initial.file.empty() ? "initial" : "initial.file: " + config.initial.file.string();
      throw InputError(fmt::format(
          "{}: {} is {:.6g} in cell ({}), {}", source, "ABC"[component], value,
          joined(cell, config.grid.dimensions, ", "),
          fractions ? "outside the simplex: every fraction must be above 0" : "which is not a composition"));
    }
    ++index;
  });
}

}  // namespace

std::vector<double> initial_fields(const SimulationConfig& config, const Block& block) {
  std::vector<double> values = base_fields(config, block);
  if (config.initial.noise > 0) add_noise(values, config.grid, block, config.initial.noise, config.initial.seed);
  check_compositions(config, block, values);
  return values;
}

}  // namespace phasecast
