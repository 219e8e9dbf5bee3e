#include "learn/memory_need.hpp"

#include <algorithm>
#include <cmath>

#include "learn/leap/canvas.hpp"

namespace phasecast::learn {
namespace {

constexpr double float_bytes = sizeof(float);

// All counts below are of floats for each cell.

/// Pooling holds its input, a quarter as many results, and their 64-bit places.
constexpr double pooling = 1.75;

double channels(const NetworkSettings& network, int fields) {
  return network.representation == Representation::pictures && network.kind == Kind::recurrent ? 3 : fields;
}

/// The pixels for each cell, after so many halvings.
double share(std::size_t level) { return std::ldexp(1.0, -2 * static_cast<int>(level)); }

double gates(Cell cell) { return cell == Cell::lstm ? 4 : cell == Cell::gru ? 3 : 1; }

/// The most that a forward pass holds at once without gradients.
double recurrent_forward(const NetworkSettings& network) {
  double most = share(network.filters.size()) * network.hidden * (gates(network.cell) + 1);
  for (std::size_t level = 0; level < network.filters.size(); ++level) {
    most = std::max(most, share(level) * network.filters[level] * pooling);
  }
  return network.input_frames * most;
}

/// What the backward pass needs of the forward one.
double recurrent_kept(const NetworkSettings& network) {
  const double kept_by_cell = network.cell == Cell::lstm ? 6 : network.cell == Cell::gru ? 3 : 1;
  double each_frame =
      share(network.filters.size()) * network.hidden * (gates(network.cell) + network.layers * kept_by_cell);
  double decoder = 0;
  for (std::size_t level = 0; level < network.filters.size(); ++level) {
    each_frame += share(level) * network.filters[level] * pooling;
    if (level + 1 < network.filters.size()) decoder += share(level + 1) * network.filters[level];
  }
  return network.input_frames * each_frame + decoder;
}

/// A block keeps three images. The U-Net's input and its output's gradient have two planes a field.
double leap_kept(const NetworkSettings& network, int fields) {
  double images = 0;
  for (std::size_t level = 0; level < network.filters.size(); ++level) {
    const double stages = level + 1 < network.filters.size() ? 2 : 1;
    images += stages * share(level) * network.filters[level] * 3 * network.blocks[level];
  }
  return images / Canvas::per_plane + 4 * fields;
}

/// A leap's features, logits and shares, and the frames before and after it.
double leap_ends(int fields) { return 6 * fields; }

}  // namespace

double window_bytes(const NetworkSettings& network, int fields) {
  return float_bytes * (network.input_frames + 1) * channels(network, fields);
}

double training_bytes(const NetworkSettings& network, const TrainingSettings& training, int fields, double leaps) {
  const bool frozen = !training.freeze.empty();  // Nothing is kept of the layers before the first that trains.
  const double passes = network.kind == Kind::leap
                            ? leap_ends(fields) + (frozen ? 0 : leaps * leap_kept(network, fields))
                            : (frozen ? recurrent_forward : recurrent_kept)(network);
  return window_bytes(network, fields) + float_bytes * passes;
}

double forecast_bytes(const NetworkSettings& network, int fields) {
  if (network.kind == Kind::recurrent) {
    return float_bytes * (recurrent_forward(network) + 2 * network.input_frames * channels(network, fields));
  }
  const double two_images = 2.0 * network.filters.front() / Canvas::per_plane;
  return float_bytes * (fields + leap_ends(fields) + two_images);
}

double evaluation_bytes(const NetworkSettings& network, int fields) {
  constexpr double frames_of_two_extrapolations = 6;
  return forecast_bytes(network, fields) + float_bytes * frames_of_two_extrapolations * fields;
}

}  // namespace phasecast::learn
