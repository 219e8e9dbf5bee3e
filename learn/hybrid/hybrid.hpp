#pragma once

#include <memory>
#include <optional>
#include <string>

#include "learn/hybrid/checks.hpp"
#include "learn/hybrid/solver_run.hpp"

namespace phasecast::learn {

struct HybridSettings {
  double longest = 0;       ///< Of a leap and the solver's run after it.
  double tolerance = 0;     ///< On the mean squared difference between a leap and its two halves.
  bool start_long = false;  ///< Whether to try the longest first, and not one nearer the model's preferred leap.
};

/// Checked leaps between short runs of the solver, which also does whatever the model cannot. Every frame that it
/// gives is the solver's. No decision depends on the clock. Needs a KokkosRuntime.
class Hybrid final : public Course {
 public:
  /// `model` must outlive it; `file` is for messages.
  Hybrid(const Communicator& alone, const ModelFile& model, const std::filesystem::path& file,
         const SimulationConfig& config, const Frame& start, HybridSettings settings);

  Frame at(double lead) override;
  Json counts() const override;

 private:
  /// A state, and the solver that goes on from it.
  struct Position {
    Frame frame;
    std::unique_ptr<SolverRun> solver;
    double age = 0;  ///< Since the solver's start.
    double energy = 0;
    double rate = 0;  ///< At which the energy falls.
  };

  Position begin(const Frame& frame, const SimulationConfig& config, double first_step);
  void solve(Position& position, double duration);
  void leave_to_solver(double duration);

  /// Halves the leap until it passes, or else leaves the solver a stretch that doubles with each failure.
  void leap(double length);

  /// `known` is the whole leap, if that was the first half of the attempt before. It becomes this one's first half.
  Verdict attempt(double length, std::optional<Frame>& known, Json& record);

  const Communicator& alone_;
  const Validity& validity_;
  SimulationConfig config_;
  HybridSettings settings_;
  std::vector<double> means_;
  double probe_;   ///< The length of the solver's short runs.
  double least_;   ///< The shortest leap that is worth its checks.
  double stride_;  ///< The most that the next leap and its probe may cover.

  std::unique_ptr<TimedLeaper> network_;  ///< None if the alloy is outside the model's validity.
  std::optional<std::string> outside_;    ///< Why the start was.
  Position now_;
  double time_ = 0;
  double owed_ = 0;   ///< To the solver, before the next leap.
  int failures_ = 0;  ///< Handovers since the last accepted leap.

  double leapt_ = 0;
  double solver_seconds_ = 0;
  Json attempts_ = Json::array();
};

/// Says from a Hybrid's counts who did how much, in whole lines.
std::string describe_hybrid(const Json& counts);

}  // namespace phasecast::learn
