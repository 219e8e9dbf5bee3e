// training_host_cost SHARD: the work per window that stays on the host when a default network trains on a GPU.

#include <fmt/core.h>

#include <ctime>

#include "core/analysis/measures.hpp"
#include "core/config/given_text.hpp"
#include "core/machine.hpp"
#include "core/mpi/run_ranks.hpp"
#include "learn/data/loader.hpp"
#include "learn/leap/leap.hpp"
#include "learn/train/job.hpp"

namespace phasecast::learn {
namespace {

constexpr Index windows = 32;

void report_cost(const std::string& what, const std::function<void()>& work) {
  double least = INFINITY;
  for (int round = 0; round < 20; ++round) {
    const std::clock_t start = std::clock();
    work();
    least = std::min(least, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  fmt::print("{:<40}{:.3f} ms\n", what, 1e3 * least / windows);
}

void both_ends(const NetworkSettings& network, const Chain& chain) {
  const Frame& start = chain.frames.front();
  Leap leap(network, chain.physics, chain.grid, start, chain.times[1] - chain.times[0], mean_composition(start));
  std::vector<float> image(volume(leap.canvas().size()) * Leap::channels(start.fields));
  leap.write_input(image.data());
  leap.finish(image.data());
  leap.differentiate(chain.frames[1], 1, image.data());
}

void measure(const Communicator& world, const std::string& shard, const std::string& kind) {
  const Setting settings = Setting().with("data", Setting(given_text("SHARD", shard)));
  const TrainingJob job = read_training_job(world, settings.with("network.kind", Setting(given_text("", kind))));
  Selection selection;
  for (Index window = 0; window < windows; ++window)
    selection.push_back(window * std::ssize(job.train.windows) / windows);
  Batch batch = Loader(job.start.encoding, 0).load(job.train, selection);
  std::vector<float> staging(2 * (batch.inputs.size() + batch.targets.size()));
  for (const std::size_t cache : {std::size_t{0}, std::size_t{1} << 32}) {
    Loader loader(job.start.encoding, cache, Staging(staging));
    report_cost(kind + (cache == 0 ? ": loading from the shard" : ": loading from the cache"),
                [&] { loader.load(job.train, selection); });
  }
  if (batch.chains.empty()) return;
  report_cost(kind + ": the ends of one leap", [&] {
    for (const Chain& chain : batch.chains) both_ends(job.start.network, chain);
  });
}

}  // namespace
}  // namespace phasecast::learn

int main(int argc, char** argv) {
  using namespace phasecast;
  return run_ranks([&](const Communicator& world) {
    if (argc != 2) throw InputError("usage: training_host_cost SHARD");
    keep_freed_memory();
    for (const char* kind : {"recurrent", "leap"}) learn::measure(world, argv[1], kind);
  });
}
