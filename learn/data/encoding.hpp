#pragma once

#include <filesystem>

#include "core/config/simulation.hpp"
#include "learn/data/batch.hpp"
#include "learn/settings.hpp"

namespace phasecast::learn {

/// The fixed map between compositions and what a network sees. It uses no statistics of any data.
struct Encoding {
  Representation representation = Representation::pictures;
  int fields = 1;

  int channels() const { return representation == Representation::pictures ? 3 : fields; }

  Pixels encode(const Frame& frame) const;
  Frame decode(const Pixels& pixels, const Extents& size) const;

  /// Refuses fields that it cannot represent, naming their `file`.
  void check(const SimulationConfig& config, const std::filesystem::path& file) const;
};

std::string values_digest(std::span<const float> values);

double mean_squared_error(std::span<const float> first, std::span<const float> second);

/// `latest`, moved on by `steps` times its change since `previous`.
std::vector<float> extrapolate(std::span<const float> previous, std::span<const float> latest, double steps);

}  // namespace phasecast::learn
