#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/config/setting.hpp"
#include "core/json.hpp"

namespace phasecast::learn {

enum class Protocol { one_step, rollout, alternation };

struct EvaluationSettings {
  Protocol kind = Protocol::one_step;
  std::optional<double> from;         ///< The time of the first forecast's last input frame.
  std::optional<double> to;           ///< The last forecast's time.
  std::optional<std::int64_t> steps;  ///< Replaces `to`: that many intervals after `from`.
  std::optional<double> every;        ///< One step: time between forecasts; the interval if unset.
  int leap = 2, solve = 2;            ///< Alternation: frames by the network, then by the solver.
  bool keep_all = false;
  std::vector<double> keep;  ///< Rising.
};

/// Reads the `evaluation` section, and opens no file.
EvaluationSettings read_evaluation(const Setting& section);

/// The section, with every default filled in, that `read_evaluation` turns back into these settings.
Json resolved(const EvaluationSettings& evaluation);

}  // namespace phasecast::learn
