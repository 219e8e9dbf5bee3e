#pragma once

#include <filesystem>
#include <optional>

#include "learn/leap/leaper.hpp"
#include "learn/models/model_file.hpp"

namespace phasecast::learn {

/// One trajectory, followed onwards from its start.
class Course {
 public:
  virtual ~Course() = default;

  /// The frame `lead` after the start. Each call asks for a later one.
  virtual Frame at(double lead) = 0;

  /// What it has done so far, and the seconds that took.
  virtual Json counts() const = 0;
};

/// A model's Leaper, which counts its calls and their time.
class TimedLeaper {
 public:
  /// `file` is for messages.
  TimedLeaper(const ModelFile& model, const std::filesystem::path& file, const SimulationConfig& config);

  /// Any duration up to the longest trained: one below the shortest is that share of the shortest's change.
  Frame leap(const Frame& from, double duration, std::span<const double> means);

  std::int64_t calls() const { return calls_; }
  double seconds() const { return seconds_; }

 private:
  Leaper leaper_;
  double shortest_;
  std::int64_t calls_ = 0;
  double seconds_ = 0;
};

/// Leaps of one length. A frame between two of them is a shorter leap from the earlier, which nothing
/// goes on from, so no frame depends on which others are asked for.
/// A frame whose free energy has clearly climbed gives ExitCode::diverged; nothing else is checked.
class Leaping final : public Course {
 public:
  Leaping(TimedLeaper network, const SimulationConfig& config, const Frame& start, double leap);

  Frame at(double lead) override;
  Json counts() const override;

 private:
  double checked_energy(const Frame& frame, double lead) const;

  TimedLeaper network_;
  Model physics_;
  Grid grid_;
  Frame latest_;
  std::vector<double> means_;
  double leap_;
  double leaps_ = 0;
  double uniform_energy_;
  double lowest_energy_;
};

}  // namespace phasecast::learn
