// The cost per frame of output and diagnostics, with no solver: output_bench FOLDER [KEY=VALUE...]

#include <fmt/core.h>

#include <chrono>

#include "core/analysis/measures.hpp"
#include "core/analysis/structure_factor.hpp"
#include "core/mpi/run_ranks.hpp"
#include "tests/store/synthetic.hpp"

namespace phasecast::test {
namespace {

double milliseconds(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

double mean_milliseconds(std::size_t repeats, const std::function<void()>& work) {
  double total = 0;
  for (std::size_t i = 0; i < repeats; ++i) total += milliseconds(work);
  return total / static_cast<double>(repeats);
}

void measure(const Communicator& world, const std::filesystem::path& out, const SimulationConfig& config) {
  const Grid& grid = config.grid;
  const Block block = block_of(world, grid);
  const int fields = config.model.fields();
  const std::size_t frames = config.schedule.times().size();
  const std::vector<float> own = values_at<float>(0, fields, block),
                           whole = values_at<float>(0, fields, {.size = grid.size});
  const SolverState state = state_at(0, fields, block);
  Spectrum spectrum(grid);
  const double energy = mean_milliseconds(frames, [&] { free_energy(config.model, grid, whole); });
  const double size = mean_milliseconds(frames, [&] { spectrum.domain_size(std::span(whole).first(grid.cells())); });

  Recorder recorder(world, config, block, "", out);
  const double first = milliseconds([&] { recorder.append(own); });
  const double append = mean_milliseconds(frames - 1, [&] { recorder.append(own); });
  const double publish = milliseconds([&] { recorder.publish(state, state.fields); });
  if (!world.is_root()) return;
  fmt::print(
      "ms a frame: {:.3f} (free energy {:.3f}, domain size {:.3f}); ms once: first frame {:.1f}, publish {:.1f}\n",
      append, energy, size, first, publish);
  std::filesystem::remove(out);
  std::filesystem::remove(std::filesystem::path(out).replace_extension(".xdmf"));
}

}  // namespace
}  // namespace phasecast::test

int main(int argc, char** argv) {
  using namespace phasecast;
  return run_ranks([&](const Communicator& world) {
    if (argc < 2) throw InputError("usage: output_bench FOLDER [KEY=VALUE...]");
    test::measure(world, std::filesystem::path(argv[1]) / "output_bench.h5",
                  test::configure("time: {end: 2000}", {argv + 2, argv + argc}));
  });
}
