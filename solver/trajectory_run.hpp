#pragma once

#include <future>
#include <memory>
#include <vector>

#include "core/store/recorder.hpp"
#include "solver/output_queue.hpp"
#include "solver/simulate.hpp"

namespace phasecast {

/// The making of one trajectory's shard, a step at a time: `while (prepare()) step();` and then `finish`.
/// Every member is collective, and throws a CollectiveError if the run stops with a checkpoint or diverges.
class TrajectoryRun {
 public:
  /// Takes up whatever earlier runs left, or else makes the start. All arguments must outlive it.
  TrajectoryRun(const Communicator& ranks, const Simulation& simulation, const RunOptions& options,
                const IntegratorFactory& make_integrator, OutputQueue& output);
  ~TrajectoryRun();
  TrajectoryRun(const TrajectoryRun&) = delete;
  TrajectoryRun& operator=(const TrajectoryRun&) = delete;

  /// Saves the frames and any checkpoint that are due. Returns whether a step is needed.
  bool prepare();
  void step();
  void finish();

  /// How far it has come, up to time.end.
  double time() const;

 private:
  void check_memory() const;
  void start(const IntegratorFactory& make_integrator);
  void say(const std::string& line) const;
  void checkpoint_if_due();

  /// The recorder, once nothing is being written in the background.
  Recorder& idle_recorder();

  const Simulation& simulation_;
  const RunOptions& options_;
  OutputQueue& output_;
  Problem problem_;
  Communicator writers_;  ///< The same ranks, for the thread that writes.
  std::vector<double> times_;
  std::unique_ptr<Integrator> integrator_;  ///< None if there is nothing to do.
  std::unique_ptr<Recorder> recorder_;
  std::size_t frames_ = 0;  ///< With the one that is being written.
  std::vector<float> frame_;
  std::future<void> writing_;
  bool stepped_ = false;
  Stopwatch since_checkpoint_;
};

}  // namespace phasecast
