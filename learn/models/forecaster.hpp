#pragma once

#include <cstdint>
#include <memory>

#include "learn/data/batch.hpp"
#include "learn/models/arrays.hpp"
#include "learn/settings.hpp"

namespace phasecast::learn {

class Network;

/// Any network, for code that does not include LibTorch.
class Forecaster {
 public:
  /// With first weights that are a function of the seed alone.
  Forecaster(const NetworkSettings& settings, int channels, std::int64_t seed);

  /// Throws an InputError unless `weights` are exactly those that the settings call for.
  Forecaster(const NetworkSettings& settings, int channels, const Arrays& weights);

  Forecaster(Forecaster&&) noexcept;
  ~Forecaster();

  /// Each window's next frame: [sample][x][y][channel]. A leap network forecasts through a Leaper instead.
  std::vector<float> predict(const Batch& batch) const;

  /// The sum over the batch of each window's mean squared error.
  double loss(const Batch& batch) const;

  Arrays weights() const;
  const Network& network() const { return *network_; }

 private:
  std::unique_ptr<Network> network_;
};

}  // namespace phasecast::learn
