#include "learn/data/encoding.hpp"

#include <fmt/core.h>

#include "core/analysis/picture.hpp"
#include "core/digest.hpp"
#include "core/error.hpp"

namespace phasecast::learn {
namespace {

template <int Channels>
Pixels interleave(const std::vector<float>& planes) {
  const Index cells = std::ssize(planes) / Channels;
  Pixels pixels(planes.size());
  for (Index cell = 0; cell < cells; ++cell) {
    for (int channel = 0; channel < Channels; ++channel) {
      pixels[cell * Channels + channel] = planes[channel * cells + cell];
    }
  }
  return pixels;
}

}  // namespace

Pixels Encoding::encode(const Frame& frame) const {
  if (representation == Representation::pictures) return interleave<3>(to_rgb(frame));
  return fields == 1 ? frame.values : interleave<2>(frame.values);
}

Frame Encoding::decode(const Pixels& pixels, const Extents& size) const {
  const Index cells = volume(size), depth = channels();
  std::vector<float> planes(pixels.size());
  for (Index channel = 0; channel < depth; ++channel) {
    for (Index cell = 0; cell < cells; ++cell) planes[channel * cells + cell] = pixels[cell * depth + channel];
  }
  return representation == Representation::pictures ? from_rgb(planes, size, fields) : Frame{size, fields, planes};
}

void Encoding::check(const SimulationConfig& config, const std::filesystem::path& file) const {
  const auto refuse = [&](std::string_view cause) { throw InputError(fmt::format("{}: {}", file.string(), cause)); };
  if (config.grid.dimensions != 2) refuse("is three-dimensional; the networks work in two dimensions");
  if (config.model.fields() != fields) {
    refuse(fmt::format("is {}, but the model is {}", config.model.kind(), fields == 1 ? "binary" : "ternary"));
  }
  const auto* wells = std::get_if<DoubleWell>(&config.model.free_energy);
  if (wells != nullptr && (wells->low < 0 || wells->high > 1)) {
    refuse(fmt::format("has wells at {} and {}; the networks give values from 0 to 1", wells->low, wells->high));
  }
}

std::string values_digest(std::span<const float> values) {
  return digest({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
}

double mean_squared_error(std::span<const float> first, std::span<const float> second) {
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (std::size_t i = 0; i < first.size(); ++i) {
    const double difference = double{first[i]} - second[i];
    sum += difference * difference;
  }
  return sum / static_cast<double>(first.size());
}

std::vector<float> extrapolate(std::span<const float> previous, std::span<const float> latest, double steps) {
  std::vector<float> values(latest.size());
  const auto factor = static_cast<float>(steps);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = latest[i] + factor * (latest[i] - previous[i]);
  return values;
}

}  // namespace phasecast::learn
