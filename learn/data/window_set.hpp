#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/mpi/communicator.hpp"
#include "core/store/shard.hpp"
#include "learn/data/encoding.hpp"
#include "learn/data/splits.hpp"
#include "learn/data/windows.hpp"

namespace phasecast::learn {

/// The frames that training on one shard's `windows` may read, rising. A leap may end at any frame of its window.
Window frames_of(std::span<const Window> windows, Kind kind);

/// Identifies these frames of a shard by their values, times and physics, wherever the file lies. It reads them all.
std::string frames_digest(const Shard& shard, const Window& frames);

/// The physics, spacing and boundaries, as the sections of a simulation file.
Json physics_of(const SimulationConfig& config);

/// Every window of some shards.
struct WindowSet {
  struct Item {
    std::size_t shard;
    Window frames;
  };

  struct Source {
    Model physics;
    Grid grid;
    std::vector<double> times;
  };

  Paths shards;
  NetworkSettings network{};
  TrainingSettings training{};
  std::vector<Source> sources{};       ///< One per shard.
  std::vector<std::string> digests{};  ///< One per shard.
  std::vector<std::string> physics{};  ///< Each distinct `physics_of`, as JSON text.
  std::vector<Item> windows{};
  std::vector<Extents> sizes{};  ///< One per window: of its grid or, for a leap network, its canvas.
};

/// Collective. The ranks share the reading, so that a damaged frame is found before any training.
WindowSet index_windows(const Communicator& world, const Paths& shards, const Encoding& encoding,
                        const NetworkSettings& network, const TrainingSettings& training);

}  // namespace phasecast::learn
