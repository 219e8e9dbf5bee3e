#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/config/setting.hpp"
#include "core/json.hpp"
#include "learn/settings.hpp"

namespace phasecast::learn {

enum class Protocol { one_step, rollout, alternation, speed };

/// The mean squared difference that the hybrid allows between a leap and its two halves.
inline constexpr double default_hybrid_tolerance = 5e-5;

/// The settings at which each method is timed.
struct SpeedSettings {
  std::vector<double> leaps;                                         ///< If empty, `fit_evaluation` chooses.
  std::vector<double> hybrid{default_hybrid_tolerance, 2e-4, 1e-3};  ///< Tolerances.
  std::vector<double> solver{1e-4, 1e-3, 1e-2};                      ///< Tolerances.
  std::vector<double> coarsen{2, 4};  ///< Those that do not divide a grid are passed over.

  std::size_t count() const { return leaps.size() + hybrid.size() + solver.size() + coarsen.size(); }
};

struct EvaluationSettings {
  Protocol kind = Protocol::one_step;
  std::optional<double> from;         ///< The time of the first forecast's last input frame.
  std::optional<double> to;           ///< The last forecast's time.
  std::optional<std::int64_t> steps;  ///< Replaces `to`: that many intervals after `from`.
  std::optional<double> every;        ///< One step: time between forecasts; the interval if unset.
  int leap = 2, solve = 2;            ///< Alternation: frames by the network, then by the solver.
  bool keep_all = false;
  std::vector<double> keep;        ///< Rising.
  std::optional<double> interval;  ///< For a leap model, in place of its own.
  SpeedSettings speed;
};

/// Reads the `evaluation` section, and opens no file.
EvaluationSettings read_evaluation(const Setting& section);

/// Completes what depends on the network, and refuses what it cannot do, blaming keys of `section`.
void fit_evaluation(EvaluationSettings& evaluation, const NetworkSettings& network, const Setting& section);

/// The section, with every default filled in, that `read_evaluation` turns back into these settings.
Json resolved(const EvaluationSettings& evaluation);

}  // namespace phasecast::learn
