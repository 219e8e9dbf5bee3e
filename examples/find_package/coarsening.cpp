// usage: [mpirun -n RANKS] coarsening SIMULATION.yaml [KEY=VALUE...]
// Prints the range of the first composition as an alloy separates.

#include <algorithm>
#include <cstdio>
#include <exception>
#include <phasecast/solver.hpp>
#include <vector>

namespace {

void follow(phasecast::Solver& solver, bool printing) {
  for (int frame = 0; frame <= 5; ++frame) {
    solver.advance_to(100.0 * frame);
    const std::span<const double> values = solver.values();
    auto [least, most] = std::ranges::minmax(values.first(values.size() / solver.fields()));
    MPI_Allreduce(MPI_IN_PLACE, &least, 1, MPI_DOUBLE, MPI_MIN, MPI_COMM_WORLD);
    MPI_Allreduce(MPI_IN_PLACE, &most, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    if (printing) std::printf("%g %.17g %.17g\n", solver.time(), least, most);
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 2) {
    std::fputs("usage: coarsening SIMULATION.yaml [KEY=VALUE...]\n", stderr);
    return 2;
  }
  MPI_Init(&argc, &argv);
  int rank = 0, code = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  try {
    const std::vector<std::string_view> overrides(argv + 2, argv + argc);
    phasecast::Solver solver(MPI_COMM_WORLD, argv[1], overrides);
    follow(solver, rank == 0);
  } catch (const std::exception& error) {
    if (rank == 0) std::fprintf(stderr, "%s\n", error.what());
    code = 1;
  }
  MPI_Finalize();
  return code;
}
