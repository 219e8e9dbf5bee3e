#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/config/schedule.hpp"
#include "core/config/setting.hpp"
#include "core/geometry.hpp"
#include "core/json.hpp"
#include "core/physics/model.hpp"

namespace phasecast {

/// The first state: a base, plus uniform noise. Exactly one of composition, formula and file is set.
struct InitialConfig {
  std::vector<double> composition;   ///< One per field.
  std::vector<std::string> formula;  ///< One per field, in x, y and z.
  std::filesystem::path file;        ///< An .npy field, or a shard if `at` is set.
  std::optional<double> at;
  double noise = 0;
  std::int64_t seed = 1;
};

enum class Method { adaptive, euler, implicit };

struct SteppingConfig {
  Method method = Method::adaptive;
  double tolerance = 4e-6;       ///< Adaptive and implicit: RMS error per step, over the fields' range.
  std::optional<double> step{};  ///< Euler: the longest step; a stable one if unset.
  std::string petsc_options{};   ///< Implicit.
};

struct SimulationConfig {
  Model model;
  Grid grid;
  InitialConfig initial;
  Schedule schedule;
  SteppingConfig stepping;
  int compression = 0;  ///< The shard's deflate level, 0 for none.
};

/// Reads a simulation file's top level, or a campaign's `simulation` section. It opens no other file.
SimulationConfig read_simulation(const Setting& settings);

/// The settings, with every default filled in, that `read_simulation` turns back into `config`.
Json resolved(const SimulationConfig& config);

}  // namespace phasecast
