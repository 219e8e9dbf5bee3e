#pragma once

// PhaseCast's solver, for other programs. No code is inline and no container crosses, so that a caller's compiler
// flags cannot reach into it.

#include <mpi.h>

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace phasecast {

/// One Cahn-Hilliard trajectory in memory, cut into a block for each rank. It writes no file. All ranks construct,
/// advance and destroy it together, between MPI_Init and MPI_Finalize. Bad settings and a solution that diverges throw
/// a std::runtime_error on every rank.
class [[gnu::visibility("default")]] Solver {
 public:
  /// x, y and z. A 2D grid has one cell along z.
  using Cells = std::array<std::int64_t, 3>;

  /// Reads a simulation's YAML file, as `phasecast simulate FILE --set OVERRIDE...` does.
  Solver(MPI_Comm ranks, std::string_view file, std::span<const std::string_view> overrides = {});
  ~Solver();
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;

  /// `time` must not be before `time()`. The file's `time.end` does not limit it.
  void advance_to(double time);
  double time() const;

  /// The independent compositions: A, and B if the alloy is ternary.
  int fields() const;
  Cells grid_size() const;
  Cells block_offset() const;
  Cells block_size() const;

  /// This rank's block at `time()`, as [field][x][y][z].
  std::span<const double> values() const;

 private:
  struct State;
  State* state_;
};

}  // namespace phasecast
