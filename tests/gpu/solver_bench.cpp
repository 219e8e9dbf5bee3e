// The solver's speed on the device.
//
//   device_bench stage SIZE                        the stage kernel's bandwidth at SIZE x SIZE, beside a copy's
//   device_bench batch STARTS FRAMES END TOLERANCE  for exponax_race.py: the seconds that a batch takes

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <string>

#include "core/mpi/run_ranks.hpp"
#include "core/stopwatch.hpp"
#include "solver/device/integrators.hpp"
#include "solver/device/stages.hpp"
#include "solver/initial/noise.hpp"

namespace phasecast::device {
namespace {

double best_seconds(const std::function<void()>& queue) {
  double best = INFINITY;
  for (int repeat = 0; repeat < 5; ++repeat) {
    wait();
    const Stopwatch clock;
    queue();
    wait();
    best = std::min(best, clock.seconds());
  }
  return best;
}

/// Bytes read and written per second.
double copy_bandwidth(std::size_t bytes) {
  const Array<std::byte> from("phasecast::bench::from", bytes), to("phasecast::bench::to", bytes);
  return 2.0 * static_cast<double>(bytes) / best_seconds([&] { copy_on_device(to.data(), from.data(), bytes); });
}

/// The same for the bytes that a stage cannot avoid: its system and both iterates in, and one iterate out.
double stage_bandwidth(const Problem& problem) {
  const Grid& grid = problem.partition.grid();
  const LinearSystem system = LinearSystem::of(problem.model);
  Domain domain(problem, Transport::staged);
  const Layout& layout = domain.layout();
  const Field<float> coefficients("phasecast::bench::system", layout, system.arrays()),
      x("phasecast::bench::x", layout, system.fields), older("phasecast::bench::older", layout, system.fields);
  std::vector<double> noise(system.arrays() * grid.cells(), 0.1);
  add_noise(noise, grid, problem.partition.owned(), 0.01, 1);
  Array<float> packed("phasecast::bench::noise");
  packed.upload(std::vector<float>(noise.begin(), noise.end()));
  unpack(layout, coefficients.cells(), system.arrays(), layout.box(), packed.data());

  constexpr int stages = 100;
  const ChebyshevPlan plan{0.25, 1, std::vector(stages, ChebyshevPlan::Coefficients{0.5, 1e-4})};
  Solve solve{&plan, Stage::common(plan, 0.1, ReducedUnits::of(problem.model, 1), coefficients.cells())};
  solve.stage.x = x.cells();
  solve.stage.older = older.cells();
  // The first stage reads only the right-hand side.
  const int floats = (stages - 1) * (system.arrays() + 3 * system.fields) + 3 * system.fields;
  return static_cast<double>(floats * grid.cells() * sizeof(float)) /
         best_seconds([&] { run_stages(domain, system, {solve}); });
}

const Model binary{DoubleWell{}, ConstantBinaryMobility{}};

void time_stages(const Communicator& world, Index size) {
  const double copy = copy_bandwidth(size * size * 16 * sizeof(float));
  fmt::print("copy: {:.1f} GB/s\n", copy / 1e9);
  const std::pair<const char*, Model> models[] = {
      {"ternary", {}}, {"variable", {TernarySolution{}, ComponentMobility{}}}, {"binary", binary}};
  for (const auto& [name, model] : models) {
    const double stage = stage_bandwidth({world, model, {.size = {size, size, 1}}, {}});
    fmt::print("stage, {} {}^2: {:.1f} GB/s, {:.0f}% of the copy's (target 60%)\n", name, size, stage / 1e9,
               100 * stage / copy);
  }
}

/// The paper's binary alloy on 128 x 128, with a frame every 10 brought to the host. Both files are raw:
/// doubles [trajectory][x][y], and floats [trajectory][frame][x][y].
void time_batch(const Communicator& world, const std::string& starts, const std::string& out, int end,
                double tolerance) {
  constexpr int interval = 10;
  const Problem problem(world, binary, {}, {.tolerance = tolerance});
  const Index cells = problem.partition.grid().cells(), frames_each = end / interval + 1;
  Integrators make(Transport::staged);
  std::vector<std::unique_ptr<Integrator>> batch;
  std::vector<double> start(cells);
  for (std::ifstream file(starts, std::ios::binary);
       file.read(reinterpret_cast<char*>(start.data()), cells * Index{sizeof(double)});) {
    batch.push_back(make(problem, starting_state(0, start)));
  }
  if (batch.empty()) throw InputError("cannot read a start from " + starts);
  std::vector<float> frames(batch.size() * frames_each * cells);
  std::vector<Index> saved(batch.size());

  const Stopwatch clock;
  for (std::vector<Integrator*> stepping;; stepping.clear()) {
    for (Index member = 0; member < std::ssize(batch); ++member) {
      Index& frame = saved[member];
      for (; frame < frames_each && batch[member]->time() >= static_cast<double>(interval * frame); ++frame) {
        batch[member]->sample(static_cast<double>(interval * frame),
                              std::span(frames).subspan((member * frames_each + frame) * cells, cells));
      }
      if (frame < frames_each) stepping.emplace_back(batch[member].get())->expect_step();
    }
    if (stepping.empty()) break;
    for (Integrator* integrator : stepping) integrator->step(end);
  }
  fmt::print("{}\n", clock.seconds());
  std::ofstream file(out, std::ios::binary);
  if (!file.write(reinterpret_cast<const char*>(frames.data()), std::ssize(frames) * Index{sizeof(float)}).flush()) {
    throw Error("cannot write " + out);
  }
}

}  // namespace
}  // namespace phasecast::device

int main(int argc, char** argv) {
  using namespace phasecast;
  const std::vector<std::string> words(argv + 1, argv + argc);
  return run_ranks([&](const Communicator& world) {
    const KokkosRuntime kokkos(world);
    const device::Runtime gpu(world);
    fmt::print(stderr, "on {}\n", gpu.name());
    if (words.size() == 2 && words[0] == "stage") return device::time_stages(world, std::stoi(words[1]));
    if (words.size() != 5 || words[0] != "batch")
      throw InputError("usage: device_bench stage SIZE | batch STARTS FRAMES END TOLERANCE");
    device::time_batch(world, words[1], words[2], std::stoi(words[3]), std::stod(words[4]));
  });
}
