#pragma once

#include <cstdint>
#include <vector>

#include "core/mpi/communicator.hpp"
#include "core/solver_state.hpp"
#include "solver/stepping/increment_cells.hpp"

namespace phasecast {

/// The size of a step's correction, over all ranks. Every figure is exact, so ranks do not change it.
struct CorrectionSize {
  double rms;               ///< In the unit that was asked for.
  double largest;           ///< In composition.
  double largest_relative;  ///< To a cell's scarcest component, if the model needs fractions; else 0.
};

/// The books of the adaptive method's arrays. The solution is kept in double, and its latest increments in
/// float32, whose rounding shrinks with the step. This hands out the work on them, and never touches them
/// itself, so they may be on a GPU.
class Increments {
 public:
  /// Collective. `solution` and `history` hold, or will hold, those of `start`, the latter `most_history` deep.
  Increments(const Communicator& ranks, int fields, const SolverState& start, double* solution, float* history);

  Polynomial polynomial(const Extrapolation& weights, int field) const;

  /// One for each field, all of which must be applied. `residual` gets -gamma times the slope.
  std::vector<Predictor> predictors(const Extrapolation& weights, double gamma, Cells<double> prediction,
                                    Cells<float> residual);

  Corrector corrector(Cells<float> iterate, double gain, double unit) const;

  /// Collective. Takes this rank's sums of a Corrector.
  CorrectionSize measure(CorrectionSums sums);

  /// How far the solution lies from the middle of the start's range.
  double amplitude() const { return amplitude_; }

  /// Makes the completed increment the newest, less its rounding's effect on the mean, which it returns.
  double accept();

  /// Call it once each field's solution has been replaced by its polynomial({}).
  void save(Json& controller);

 private:
  void measure_start(const std::vector<double>& start);
  float* increment(int age, int field) const;

  const Communicator& ranks_;
  int fields_;
  Cells<double> solution_;
  Cells<float> history_;
  double all_cells_;
  int newest_;                       ///< Its place in the ring of increments.
  std::vector<std::uint64_t> mass_;  ///< Per field, at the start, in fixed point.
  std::vector<double> middle_;       ///< Per field, of the start's range.
  double amplitude_;
  double completed_amplitude_ = 0;
  std::vector<double> drift_;  ///< Per field, of the completed increment.
  bool pending_ = false;       ///< The newest increment is added to the solution by the next pass over it.
};

/// `state`, with room for the whole history.
SolverState with_history(SolverState state);

}  // namespace phasecast
