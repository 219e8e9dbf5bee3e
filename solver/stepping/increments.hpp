#pragma once

#include <cstdint>
#include <span>

#include "core/mpi/communicator.hpp"
#include "core/solver_state.hpp"
#include "solver/grid/field.hpp"
#include "solver/stepping/multistep.hpp"

namespace phasecast {

/// The size of a step's correction, over all ranks. Every figure is exact, so ranks do not change it.
struct CorrectionSize {
  double rms;               ///< In the unit that was asked for.
  double largest;           ///< In composition.
  double largest_relative;  ///< To a cell's scarcest component, if the model needs fractions; else 0.
};

/// The adaptive method's pointwise work. The solution is kept in double, and its latest increments in
/// float32, whose rounding shrinks with the step. Both live in a SolverState, which must outlive this.
class Increments {
 public:
  /// Corrections beyond this many units count as this many in the RMS.
  static constexpr double most_units = 1000;

  Increments(const Communicator& ranks, const Layout& layout, int fields, bool needs_fractions, SolverState& state);

  /// Writes the prediction, and -gamma times its slope to `residual`. The oldest increment is lost.
  void predict(const Extrapolation& weights, double gamma, const Field<double>& prediction,
               const Field<float>& residual);

  /// Collective. Completes the predicted increment with gain * `correction`, and measures that.
  CorrectionSize correct(const Field<float>& correction, double gain, double unit);

  /// How far the solution lies from the middle of the start's range.
  double amplitude() const { return amplitude_; }

  /// Makes the completed increment the newest, less its rounding's effect on the mean, which it returns.
  double accept();

  template <class T>
  void interpolate(const Extrapolation& weights, std::span<T> values) const;

  /// Brings the SolverState up to date.
  void save();

 private:
  struct Polynomial;
  Polynomial polynomial(const Extrapolation& weights, int field) const;
  void measure_start();
  float* increment(int age, int field) const;
  template <int N, bool Fractions>
  CorrectionSize correct_as(const Field<float>& correction, double gain, double unit);

  const Communicator& ranks_;
  Layout layout_;
  int fields_;
  bool needs_fractions_;
  SolverState& state_;
  double all_cells_;
  int newest_;                       ///< Its place in the ring of increments.
  std::vector<std::uint64_t> mass_;  ///< Per field, at the start, in fixed point.
  std::vector<double> middle_;       ///< Per field, of the start's range.
  double amplitude_;
  double completed_amplitude_ = 0;
  std::vector<double> drift_;  ///< Per field, of the completed increment.
  bool pending_ = false;       ///< The newest increment is added to the solution by the next pass over it.
};

}  // namespace phasecast
