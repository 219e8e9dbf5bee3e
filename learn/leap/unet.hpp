#pragma once

#include <fmt/core.h>

#include <cmath>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "learn/leap/leap.hpp"

namespace phasecast::learn {

/// The layers of a leap network, for LibTorch in training and for plain loops in forecasts.
template <class Weight>
class UNet {
 public:
  /// declare(name, shape, fan in) gives a Weight. An infinite fan in stands for first values of 0.
  template <class Declare>
  UNet(const NetworkSettings& network, int fields, const Declare& declare) {
    const auto kernel = [&](const std::string& name, Index from, Index to, double damping) {
      return declare(name + ".weight", std::vector<Index>{to, from, 3, 3}, 9.0 * static_cast<double>(from) * damping);
    };
    const double depth = 2 * std::accumulate(network.blocks.begin(), network.blocks.end(), 0);
    Index width = Leap::channels(fields);
    const auto stage = [&](const char* part, std::size_t level) {
      const std::string name = fmt::format("{}.{}", part, level);
      const Index from = std::exchange(width, network.filters[level]);
      Stage made{kernel(name + ".entry", from, width, 2), {}};
      for (int block = 0; block < network.blocks[level]; ++block) {
        const std::string stem = fmt::format("{}.{}", name, block);
        made.blocks.push_back({kernel(stem + ".first", width, width, 1),
                               declare(stem + ".steering.weight",
                                       std::vector<Index>{2 * width, steering_count(network, fields)}, INFINITY),
                               kernel(stem + ".second", width, width, depth)});
      }
      return made;
    };
    for (std::size_t level = 0; level < network.filters.size(); ++level) down_.push_back(stage("encoder", level));
    for (std::size_t level = network.filters.size() - 1; level-- > 0;) up_.push_back(stage("decoder", level));
    output_ = kernel("decoder.output", width, Leap::channels(fields), INFINITY);
  }

  /// All convolutions are periodic and have no bias. `layers` has:
  ///   convolve(image, kernel)
  ///   add_convolved(sum, image, kernel)
  ///   activate(image, steering): see activation.hpp; its gains and offsets are linear in the leap's steering
  ///   shrink(image): means of 2x2 pixels
  ///   add_enlarged(sum, image): each pixel added to 2x2
  template <class Layers, class Image>
  Image operator()(const Layers& layers, Image image) const {
    const auto refine = [&](const Stage& stage) {
      for (const Block& block : stage.blocks) {
        const Image hidden = layers.activate(layers.convolve(image, block.first), block.steering);
        image = layers.add_convolved(std::move(image), hidden, block.second);
      }
    };
    std::vector<Image> finer;
    for (const Stage& stage : down_) {
      if (&stage != &down_.front()) finer.push_back(std::exchange(image, layers.shrink(image)));
      image = layers.convolve(image, stage.entry);
      refine(stage);
    }
    for (const Stage& stage : up_) {
      image = layers.add_enlarged(std::move(finer.back()), layers.convolve(image, stage.entry));
      finer.pop_back();
      refine(stage);
    }
    return layers.convolve(image, output_);
  }

 private:
  struct Block {
    Weight first, steering, second;
  };

  struct Stage {
    Weight entry;
    std::vector<Block> blocks;
  };

  std::vector<Stage> down_, up_;
  Weight output_;
};

}  // namespace phasecast::learn
