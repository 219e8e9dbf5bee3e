#pragma once

// The solver's face to the rest of PhaseCast. It includes nothing of Kokkos.

#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "core/config/simulation.hpp"
#include "core/mpi/communicator.hpp"
#include "core/solver_state.hpp"
#include "solver/grid/partition.hpp"

namespace phasecast {

/// Advances one trajectory. All ranks call every member together; arrays are this rank's block, as [field][x][y][z].
class Integrator {
 public:
  virtual ~Integrator() = default;

  /// How far the solution is known.
  virtual double time() const = 0;

  /// Says that `step` comes next. A GPU takes the steps of all integrators that have said so in the same launches.
  virtual void expect_step() {}

  /// Takes one step, or a few, towards `target`. It may pass the target, or be rejected and leave the time as it is.
  /// Throws a CollectiveError with ExitCode::diverged if the solution cannot go on.
  virtual void step(double target) = 0;

  /// The solution at `time`: the start, or a target that the latest step reached.
  /// Unless overridden it is the state's, which suits a method that ends a step on each target.
  virtual void sample(double time, std::span<float> values);
  virtual void sample(double time, std::span<double> values);

  /// All that `resume` needs to go on with the same bits.
  const SolverState& state();

  /// Gives up the state, so that the integrator's memory can be freed before the state is used.
  SolverState release();

  void advance_to(double target) {
    while (time() < target) step(target);
  }

 protected:
  explicit Integrator(SolverState start) : state_(std::move(start)) {}

  SolverState state_;  ///< Up to date only after `update_state`.

 private:
  virtual void update_state() = 0;
};

/// What an integrator solves, and where. `ranks` must outlive it.
struct Problem {
  const Communicator& ranks;
  Model model;
  Partition partition;
  SteppingConfig stepping;

  Problem(const Communicator& communicator, const Model& physics, const Grid& grid, SteppingConfig method);
};

/// The state of a trajectory that starts at `time`.
SolverState starting_state(double time, std::vector<double> fields);

/// The adaptive or Euler integrator, going on from `state`. Needs a KokkosRuntime.
std::unique_ptr<Integrator> make_explicit_integrator(const Problem& problem, SolverState state);

/// Keeps Kokkos running. A process makes one, after starting MPI and before any integrator.
class KokkosRuntime {
 public:
  explicit KokkosRuntime(const Communicator& ranks);
  ~KokkosRuntime() { end_(); }
  KokkosRuntime(const KokkosRuntime&) = delete;
  KokkosRuntime& operator=(const KokkosRuntime&) = delete;

 private:
  void (*end_)();
};

}  // namespace phasecast
