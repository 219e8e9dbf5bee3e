#include "learn/leap/leaper.hpp"

#include "core/analysis/measures.hpp"
#include "core/error.hpp"
#include "learn/leap/activation.hpp"
#include "learn/leap/unet.hpp"
#include "learn/models/winograd.hpp"

namespace phasecast::learn {
namespace {

/// [x][y][channel], on whole cache lines, and not initialised.
struct Image {
  struct alignas(64) Line {
    float values[16];
  };

  Index width, height, channels;
  std::unique_ptr<Line[]> lines = std::make_unique_for_overwrite<Line[]>(width * height * channels / 16);

  float* at(Index x = 0, Index y = 0) const {
    return reinterpret_cast<float*>(lines.get()) + (x * height + y) * channels;
  }
};

/// From [output][input][3][3] to [output][3][3][input].
Array inputs_last(const Array& kernel) {
  Array result = kernel;
  const Index inputs = kernel.shape[1];
  for (Index output = 0, i = 0; output < kernel.shape[0]; ++output) {
    for (Index input = 0; input < inputs; ++input) {
      for (Index tap = 0; tap < 9; ++tap) result.values[(output * 9 + tap) * inputs + input] = kernel.values[i++];
    }
  }
  return result;
}

struct Loops {
  std::span<const float> steering;

  static winograd::Shape shape(const Image& image, const Array& kernel) {
    return {1, image.width, image.height, image.channels, kernel.shape[0], /*periodic=*/true};
  }

  static Image convolve(const Image& image, const Array& kernel) {
    Image result{image.width, image.height, kernel.shape[0]};
    winograd::convolve(shape(image, kernel), image.at(), kernel.values.data(), {}, result.at());
    return result;
  }

  static Image add_convolved(Image sum, const Image& image, const Array& kernel) {
    winograd::convolve(shape(image, kernel), image.at(), kernel.values.data(), {.image = sum.at()}, sum.at());
    return sum;
  }

  Image activate(Image image, const Array& matrix) const {
    std::vector<float> modulation(2 * image.channels);
    for (std::size_t row = 0; row < modulation.size(); ++row) {
      modulation[row] =
          std::inner_product(steering.begin(), steering.end(), &matrix.values[row * steering.size()], 0.0F);
    }
    learn::activate(image.width * image.height, image.channels, image.at(), modulation.data(), image.at());
    return image;
  }

  static Image shrink(const Image& image) {
    Image result{image.width / 2, image.height / 2, image.channels};
    const Index channels = image.channels;
    for (Index x = 0; x < result.width; ++x) {
      for (Index y = 0; y < result.height; ++y) {
        const float *left = image.at(2 * x, 2 * y), *right = image.at(2 * x + 1, 2 * y);
        float* mean = result.at(x, y);
        for (Index i = 0; i < channels; ++i)
          mean[i] = (left[i] + left[channels + i] + right[i] + right[channels + i]) / 4;
      }
    }
    return result;
  }

  static Image add_enlarged(Image sum, const Image& image) {
    for (Index x = 0; x < sum.width; ++x) {
      for (Index y = 0; y < sum.height; ++y) {
        float* pixel = sum.at(x, y);
        std::transform(pixel, pixel + sum.channels, image.at(x / 2, y / 2), pixel, std::plus{});
      }
    }
    return sum;
  }
};

UNet<Array> load(const NetworkSettings& network, int fields, const Arrays& weights) {
  std::size_t count = 0;
  UNet<Array> unet(network, fields, [&](const std::string& name, const std::vector<Index>& shape, double /*fan_in*/) {
    ++count;
    const Array& array = find_array(weights, name, shape);
    return shape.size() == 4 ? inputs_last(array) : array;
  });
  expect_count(weights, count);
  return unet;
}

}  // namespace

struct Leaper::Parts {
  NetworkSettings network;
  Model physics;
  Grid grid;
  UNet<Array> unet;
};

Leaper::Leaper(const NetworkSettings& network, const Arrays& weights, const Model& physics, const Grid& grid)
    : parts_(std::make_shared<Parts>(Parts{network, physics, grid, load(network, physics.fields(), weights)})) {}

Frame Leaper::leap(const Frame& from, double duration, std::span<const double> means) const {
  Leap leap(parts_->network, parts_->physics, parts_->grid, from, duration, means);
  Image input{leap.canvas().size()[0], leap.canvas().size()[1], Leap::channels(from.fields)};
  leap.write_input(input.at());
  Frame result = leap.finish(parts_->unet(Loops{leap.steering()}, std::move(input)).at());
  if (!std::isfinite(mean(result.values))) throw Error("the forecast is not finite", ExitCode::diverged);
  return result;
}

}  // namespace phasecast::learn
