#include "core/config/simulation_form.hpp"

#include "core/physics/model_form.hpp"

namespace phasecast {
namespace {

using namespace form;

constexpr double most_cells_per_axis = 1 << 20;

Form grid_form() {
  const Form boundary = choice(boundary_names);
  const Form per_axis = map({{"x", boundary, "Along x"}, {"y", boundary, "Along y"}, {"z", boundary, "Along z"}});
  return map({
      {"size",
       list(integer({.lowest = 2, .highest = most_cells_per_axis}), {.lowest = 2, .highest = 3},
            "a list of two or three sizes, such as [128, 128]"),
       "Cells along x and y, and z in 3D"},
      {"spacing", number(positive), "The width of a cell"},
      {"boundary", either({boundary, list(boundary), per_axis}), "For all axes, or for each"},
  });
}

Form initial_form() {
  const Form fractions = map({{"A", number(), "The fraction of A"},
                              {"B", number(), "The fraction of B"},
                              {"C", number(), "The fraction of C, which follows from the others"}});
  const Form formulas = map({{"A", text(), "The fraction of A"}, {"B", text(), "The fraction of B"}});
  return map({
      {"composition", either({number(), fractions}), "A uniform alloy"},
      {"formula", either({text(), formulas}), "Each field as a formula in x, y and z"},
      {"file", text(), "An .npy array [field, x, y(, z)], or a shard"},
      {"at", number(non_negative), "With a shard: its frame's time"},
      {"noise", number(non_negative), "The amplitude of uniform noise"},
      {"seed", integer(non_negative), "Of the noise"},
  });
}

Form time_form() {
  return map({
      {"start", number(non_negative), "The time of the first state"},
      {"end", number(), "The time of the last frame"},
      {"save_every", number(positive), "Time between frames"},
      {"save_from", number(), "The time of the first frame"},
      {"save_per_decade", number(positive), "Frames evenly spaced in the logarithm of time"},
      {"save_at", list(number()), "The frames' times, rising"},
      {"method", choice(method_names), "The integrator"},
      {"tolerance", number(solver_tolerances), "adaptive and implicit: RMS error per step, over the fields' range"},
      {"step", number(positive), "euler: the longest step"},
      {"petsc", text(), "implicit: PETSc's options"},
  });
}

}  // namespace

const Form& simulation_form() {
  static const Form simulation = map({
      {"model", model_form(), "The free energy and the mobility"},
      {"grid", grid_form(), "The cells and the boundaries"},
      {"initial", initial_form(), "The first state: one of composition, formula and file, plus noise"},
      {"time", time_form(), "The frames and the integrator"},
      {"output", map({{"compression", integer({.lowest = 0, .highest = 9}), "The frames' deflate level"}}),
       "How the shard is stored"},
  });
  return simulation;
}

}  // namespace phasecast
