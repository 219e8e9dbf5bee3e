#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/config/setting.hpp"
#include "core/json.hpp"

namespace phasecast::learn {

enum class Cell { lstm, gru, rnn };
enum class Representation { pictures, compositions };
enum class Initialisation { he, glorot };

/// The defaults are the paper's network.
struct NetworkSettings {
  Cell cell = Cell::lstm;
  std::vector<int> filters{32, 64, 128};  ///< One per halving of the grid; none means no autoencoder.
  int hidden = 128;
  int layers = 1;
  int kernel = 3;
  int input_frames = 2;
  double interval = 10;  ///< Time between input frames, and from the last to the forecast.
  Representation representation = Representation::pictures;
  Initialisation initialisation = Initialisation::he;

  bool operator==(const NetworkSettings&) const = default;
};

/// Every parameter's name starts with one of these.
inline constexpr std::array<std::string_view, 3> network_parts{"encoder", "recurrent", "decoder"};

enum class RateSchedule { constant, cosine };

struct TrainingSettings {
  std::int64_t seed = 1;
  std::int64_t epochs = 25;
  std::optional<std::int64_t> updates;  ///< Replaces `epochs`.
  int batch = 4;                        ///< Over all ranks.
  double learning_rate = 5e-4;
  RateSchedule schedule = RateSchedule::constant;
  std::optional<double> from, to;  ///< Windows lie inside [from, to).
  std::optional<double> every;     ///< Time between windows; the interval if unset.
  std::vector<std::string> freeze;

  bool freezes(std::string_view parameter) const;
};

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

// Each reader takes the section of its name, and opens no file.
NetworkSettings read_network(const Setting& section, const NetworkSettings& defaults = {});
TrainingSettings read_training(const Setting& section);
EvaluationSettings read_evaluation(const Setting& section);

// The sections, with every default filled in, that the readers turn back into these settings.
Json resolved(const NetworkSettings& network);
Json resolved(const TrainingSettings& training);
Json resolved(const EvaluationSettings& evaluation);

}  // namespace phasecast::learn
