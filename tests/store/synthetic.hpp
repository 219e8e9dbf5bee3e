#pragma once

// A stand-in for the solver whose every value is known, so that the store is tested on its own.

#include <cmath>
#include <string>
#include <vector>

#include "core/config/load.hpp"
#include "core/store/recorder.hpp"

namespace phasecast::test {

inline SimulationConfig configure(const std::string& yaml, const std::vector<std::string>& overrides = {}) {
  return read_simulation(apply_overrides(parse_settings(yaml, "test"), overrides));
}

/// Uneven blocks: two by two on four ranks, and otherwise cuts across the last axis.
inline Block block_of(const Communicator& ranks, const Grid& grid) {
  Block block{.size = grid.size};
  const auto cut = [&](int axis, Index part, Index parts) {
    block.offset[axis] = grid.size[axis] * part / parts;
    block.size[axis] = grid.size[axis] * (part + 1) / parts - block.offset[axis];
  };
  const int across = ranks.size() == 4 ? 2 : 1;
  cut(0, ranks.rank() % across, across);
  cut(grid.dimensions - 1, ranks.rank() / across, ranks.size() / across);
  return block;
}

template <class T>
std::vector<T> values_at(double time, int arrays, const Block& block) {
  std::vector<T> values;
  for (int array = 0; array < arrays; ++array) {
    for (Index x = block.offset[0]; x < block.offset[0] + block.size[0]; ++x) {
      for (Index y = block.offset[1]; y < block.offset[1] + block.size[1]; ++y) {
        for (Index z = block.offset[2]; z < block.offset[2] + block.size[2]; ++z) {
          const double phase = time + 0.373 * array + 0.01 * static_cast<double>(37 * x + 71 * y + 113 * z + x * y);
          values.push_back(static_cast<T>(0.25 + 0.2 * std::sin(phase)));
        }
      }
    }
  }
  return values;
}

inline SolverState state_at(double time, int fields, const Block& block) {
  return {values_at<double>(time + 0.1, fields, block),
          values_at<float>(-time, 3, block),
          {{"time", time + 0.1}, {"counts", {{"steps", 7}}}}};
}

/// A recorder with the synthetic solver behind it.
struct Session {
  SimulationConfig config;
  Block block;
  Recorder recorder;

  Session(const Communicator& ranks, const SimulationConfig& settings, const std::filesystem::path& out,
          const std::string& start_digest = "")
      : config(settings), block(block_of(ranks, config.grid)), recorder(ranks, config, block, start_digest, out) {}

  SolverState state(double time) const { return state_at(time, config.model.fields(), block); }

  void record_until(std::size_t frames) {
    const std::vector<double> times = config.schedule.times();
    while (recorder.frames() < frames) {
      recorder.append(values_at<float>(times[recorder.frames()], config.model.fields(), block));
    }
  }

  void checkpoint_at(std::size_t frames) {
    record_until(frames);
    recorder.checkpoint(state(static_cast<double>(frames)));
  }

  void finish() {
    record_until(config.schedule.times().size());
    recorder.publish(state(config.schedule.end), values_at<double>(config.schedule.end, config.model.fields(), block));
  }
};

}  // namespace phasecast::test
