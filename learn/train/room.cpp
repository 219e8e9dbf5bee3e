#include "learn/train/room.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/mpi/ranks_room.hpp"
#include "core/room.hpp"
#include "learn/data/sampler.hpp"
#include "learn/memory_need.hpp"

namespace phasecast::learn {
namespace {

/// The start's weights and the network's, and of those that train, the gradients and two moments.
double copies_of(const std::string& weight, const TrainingJob& job, bool on_gpu) {
  return on_gpu ? 1 : job.training.freezes(weight) ? 2 : 5;
}

/// A chain has fewer leaps than `unroll` if its trajectory ends first.
double fewest_leaps(const WindowSet& set, const WindowSet::Item& window) {
  const std::vector<double>& times = set.sources[window.shard].times;
  const double room = times[window.frames.back()] - times[window.frames.front()];
  return std::clamp<double>(std::floor(room / set.network.longest), 1, set.training.unroll);
}

/// Of this rank's share of a batch, on the grid that takes most.
double batch_bytes(const Communicator& world, const TrainingJob& job, bool on_gpu) {
  struct Group {
    Index windows = 0;
    double bytes = 0;
  };
  const WindowSet& set = job.train;
  const int fields = job.start.encoding.fields;
  std::map<Extents, Group> groups;
  for (std::size_t i = 0; i < set.windows.size(); ++i) {
    const WindowSet::Item& window = set.windows[i];
    Group& group = groups[set.sizes[i]];
    ++group.windows;
    group.bytes += static_cast<double>(set.sources[window.shard].grid.cells()) *
                   (on_gpu ? window_bytes(set.network, fields)
                           : training_bytes(set.network, set.training, fields, fewest_leaps(set, window)));
  }
  double most = 0;
  for (const auto& [size, group] : groups) {
    const Selection batch(std::min<Index>(group.windows, job.training.batch));
    const auto own = static_cast<double>(share(batch, world.rank(), world.size()).size());
    most = std::max(most, own * group.bytes / static_cast<double>(group.windows));
  }
  return most;
}

}  // namespace

void require_room(const Communicator& world, const TrainingJob& job, bool on_gpu, const std::filesystem::path& model) {
  double file = 0, weights = 0;
  for (const auto& [name, array] : job.start.weights) {
    const auto bytes = static_cast<double>(std::span(array.values).size_bytes());
    file += bytes;
    weights += bytes * copies_of(name, job, on_gpu);
  }
  require_memory(world, weights + batch_bytes(world, job, on_gpu), "the training",
                 "lower training.batch, or use a smaller network, smaller grids or more machines");
  world.on_root([&] { require_space(model, file); });
}

std::size_t fitting_cache(const Communicator& world, double wanted) {
  return static_cast<std::size_t>(std::min(wanted, memory_limit().bytes / world.machine().size() / 4));
}

}  // namespace phasecast::learn
