#include <nlohmann/json.hpp>

#include "core/config/load.hpp"
#include "core/config/simulation.hpp"
#include "tests/support/errors.hpp"

namespace phasecast::test {
namespace {

SimulationConfig read(const std::string& text) { return read_simulation(parse_settings(text, "run.yaml")); }

TEST(SimulationConfig, OmittedKeysTakeThePapersValues) {
  const Json settings = resolved(read(""));
  EXPECT_EQ(settings["model"]["chi"]["AB"], 3.5);
  EXPECT_EQ(settings["model"]["mobility"]["AB"], 0.5);
  EXPECT_EQ(settings["grid"]["size"], Json({128, 128}));
  EXPECT_EQ(settings["initial"]["composition"]["B"], 0.25);
  EXPECT_EQ(resolved(read("model: {kind: binary}"))["initial"]["composition"]["A"], 0.5);
}

TEST(SimulationConfig, ResolvedSettingsReadBackUnchanged) {
  for (const char* text : {
           "",
           "model: {mobility: {A: 2}}\ninitial: {file: a.h5, at: 20}\ntime: {save_per_decade: 4}",
           "model: {kind: binary, wells: [0.3, 0.7]}\ninitial: {formula: x}\ntime: {method: euler, step: 1e-3}",
           "model: {kind: binary, free_energy: regular_solution, mobility: {degenerate: 2}}\n"
           "grid: {size: [4, 5, 6], boundary: {y: no_flux}}\ntime: {save_at: [0, 3], method: implicit, petsc: "
           "-ts_view}",
       }) {
    const Json settings = resolved(read(text));
    EXPECT_EQ(resolved(read(settings.dump())), settings) << text;
  }
}

TEST(SimulationConfig, RefusesWhatCannotRun) {
  const std::pair<const char*, const char*> cases[] = {
      {"initial: {composition: {A: 0.6, B: 0.5}}", "outside the simplex"},
      {"initial: {composition: {A: 0.005}}", "initial.noise"},
      {"initial: {composition: {A: 0.3, B: 0.3, C: 0.3}}", "add up to 1"},
      {"model: {kind: binary}\ninitial: {composition: 50}", "between 0 and 1"},
      {"model: {kind: binary, chi: 3}", "model.chi: unknown key"},
      {"model: {mobility: {AB: 1}}", "AB squared"},
      {"model: {kappa: {A: -9}}", "ill-posed"},
      {"grid: {size: 128}", "two or three sizes"},
      {"grid: {size: [1024, 1024, 1024]}", "the limit is 536870911"},
      {"time: {step: 0.001}", "method: euler"},
      {"time: {save_every: 1e-9}", "limit"},
      {"initial: {file: a.h5, at: 900}\ntime: {end: 100}", "time.start"},
  };
  for (const auto& [text, cause] : cases) EXPECT_THAT([&] { read(text); }, refuses("run.yaml", cause)) << text;
}

TEST(Schedule, ListsEveryRequestedTimeAndTheEnd) {
  const auto times = [](const std::string& time) { return read("time: " + time).schedule.times(); };
  using testing::ElementsAre;
  EXPECT_THAT(times("{end: 25}"), ElementsAre(0, 10, 20, 25));
  EXPECT_THAT(times("{end: 0.3, save_every: 0.1}"), ElementsAre(0, 0.1, 0.2, 0.3));
  EXPECT_THAT(times("{end: 40, save_from: 20}"), ElementsAre(20, 30, 40));
  EXPECT_THAT(times("{end: 100, save_per_decade: 1}"), ElementsAre(1, 10, 100));
  EXPECT_THAT(times("{save_at: [2, 7]}"), ElementsAre(2, 7));
}

}  // namespace
}  // namespace phasecast::test
