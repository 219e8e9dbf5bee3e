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

enum class Kind { recurrent, leap };
enum class Cell { lstm, gru, rnn };
enum class Representation { pictures, compositions };
enum class Initialisation { he, glorot };

/// The defaults are the paper's network. A leap network reads one frame of compositions.
struct NetworkSettings {
  Kind kind = Kind::recurrent;
  Cell cell = Cell::lstm;
  std::vector<int> filters{32, 64, 128};  ///< One per halving of the grid; none means no autoencoder.
  int hidden = 128;
  int layers = 1;
  int kernel = 3;
  int input_frames = 2;
  double interval = 10;  ///< Time between input frames, and from the last to the forecast; the preferred leap.
  Representation representation = Representation::pictures;
  Initialisation initialisation = Initialisation::he;

  // Leap networks only.
  std::vector<int> blocks{};              ///< Residual blocks at each level, on the way down and again on the way up.
  double shortest = 10, longest = 1000;   ///< The leaps that it is trained for.
  bool potential = true;                  ///< Whether it is shown the chemical potential.
  std::vector<std::string> conditions{};  ///< Of "barrier", "chi" and "kappa", sorted: physics that it takes as input.

  bool operator==(const NetworkSettings&) const = default;
};

/// Every parameter's name starts with one of these.
inline constexpr std::array<std::string_view, 3> network_parts{"encoder", "recurrent", "decoder"};

enum class RateSchedule { constant, cosine };
enum class Descent { adam, soap };

struct TrainingSettings {
  Kind kind = Kind::recurrent;  ///< Of the network, which decides the defaults and the keys.
  std::int64_t seed = 1;
  std::int64_t epochs = 25;
  std::optional<std::int64_t> updates;  ///< Replaces `epochs`.
  int batch = 4;                        ///< Over all ranks.
  double learning_rate = 5e-4;
  RateSchedule schedule = RateSchedule::constant;
  std::optional<double> from, to;  ///< Windows lie inside [from, to).
  bool from_separation = false;    ///< Whether each alloy has its own `from`; see `for_alloy`.
  std::optional<double> every;     ///< Time between windows. Unset: the interval; for leaps, every frame.
  std::vector<std::string> freeze;
  Descent optimiser = Descent::adam;
  double weight_decay = 0;

  // Leap networks only.
  int unroll = 2;       ///< Leaps in a row, each from the forecast before it.
  bool augment = true;  ///< By shifts, flips and the relabellings of components that leave the physics unchanged.

  bool freezes(std::string_view parameter) const;
};

// Each reader takes the section of its name, and opens no file.
NetworkSettings read_network(const Setting& section, const NetworkSettings& defaults = {});
TrainingSettings read_training(const Setting& section, Kind kind = Kind::recurrent);

/// A key in which two networks differ, so that the weights of one cannot start the training of the other.
std::optional<std::string> incompatibility(const NetworkSettings& one, const NetworkSettings& other);

// The sections, with every default filled in, that the readers turn back into these settings.
Json resolved(const NetworkSettings& network);
Json resolved(const TrainingSettings& training);

}  // namespace phasecast::learn
