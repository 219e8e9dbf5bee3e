#pragma once

#include <functional>
#include <string>
#include <vector>

#include "solver/integrator.hpp"

namespace phasecast::test {

/// A model, and a mean composition at which it separates.
struct Alloy {
  std::string name;
  Model model;
  std::vector<double> mean;
};

/// Every free energy with every mobility that fits it.
const std::vector<Alloy>& alloys();

/// Odd, oblong grids in 2D and 3D: periodic, walled and mixed.
const std::vector<Grid>& awkward_grids();

std::string describe(const Grid& grid);

Block whole(const Grid& grid);

/// A whole grid's fields, from value(field, cell centre).
std::vector<double> fields_from(const Grid& grid, int fields,
                                const std::function<double(int, const std::array<double, 3>&)>& value);

std::vector<double> noisy(const Alloy& alloy, const Grid& grid, double amplitude, std::int64_t seed = 1);

/// One block's part of arrays that cover the whole grid.
template <class T>
std::vector<T> part_of(const std::vector<T>& arrays, const Grid& grid, const Block& block) {
  std::vector<T> part;
  for (Index first = 0; first < std::ssize(arrays); first += grid.cells()) {
    for_each_cell(block, [&](const Extents& at) {
      part.push_back(arrays[first + (at[0] * grid.size[1] + at[1]) * grid.size[2] + at[2]]);
    });
  }
  return part;
}

/// Starts Kokkos if no test has yet, and returns the problem.
Problem problem_on(const Communicator& ranks, const Model& model, const Grid& grid,
                   const SteppingConfig& stepping = {});

/// An integrator at time 0, from fields that cover the whole grid.
std::unique_ptr<Integrator> start(const Problem& problem, const std::vector<double>& fields);

/// Advances to `time` and returns this rank's fields.
std::vector<double> fields_at(Integrator& integrator, const Problem& problem, double time);

/// The whole grid's fields at `time`, computed on this rank alone.
std::vector<double> solve(const Model& model, const Grid& grid, const std::vector<double>& fields, double time,
                          const SteppingConfig& stepping = {});

double rms_difference(const std::vector<double>& a, const std::vector<double>& b);

}  // namespace phasecast::test
