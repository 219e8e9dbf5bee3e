#include "learn/models/winograd.hpp"

#include <gtest/gtest.h>

#include <vector>

#include "learn/random.hpp"

namespace phasecast::learn::winograd {
namespace {

/// A tensor, with the gradient or result that belongs to it.
struct Operand {
  std::vector<float> given, fast;
  std::vector<double> exact;

  Operand(Index count, Random& random) : given(count), fast(count, NAN), exact(count) {
    for (float& value : given) value = static_cast<float>(random.normal());
  }

  double relative_error() const {
    double error = 0, size = 0;
    for (std::size_t i = 0; i < exact.size(); ++i) {
      error += (fast[i] - exact[i]) * (fast[i] - exact[i]);
      size += exact[i] * exact[i];
    }
    return std::sqrt(error / size);
  }
};

void sum_directly(const Shape& shape, Operand& input, Operand& weights, Operand& output) {
  for (Index cell = 0; cell < shape.samples * shape.width * shape.height; ++cell) {
    for (Index tap = 0; tap < 9; ++tap) {
      const Index dx = tap / 3 - 1, dy = tap % 3 - 1;
      const Index own_x = cell / shape.height % shape.width, own_y = cell % shape.height;
      const Index x = shape.periodic ? (own_x + dx + shape.width) % shape.width : own_x + dx;
      const Index y = shape.periodic ? (own_y + dy + shape.height) % shape.height : own_y + dy;
      if (x < 0 || x >= shape.width || y < 0 || y >= shape.height) continue;
      for (Index to = 0; to < shape.outputs; ++to) {
        for (Index from = 0; from < shape.inputs; ++from) {
          const Index i = (cell + (x - own_x) * shape.height + y - own_y) * shape.inputs + from;
          const Index w = (9 * to + tap) * shape.inputs + from, o = cell * shape.outputs + to;
          output.exact[o] += double{input.given[i]} * weights.given[w];
          input.exact[i] += double{output.given[o]} * weights.given[w];
          weights.exact[w] += double{output.given[o]} * input.given[i];
        }
      }
    }
  }
}

TEST(Winograd, MatchesDirectSumsOnRaggedTilesAndBlocks) {
  Random random(1, 0);
  const auto up_to = [&](int most) { return 1 + static_cast<Index>(random.below(most)); };
  std::vector<Shape> shapes{{1, 1, 1, 32, 32}, {2, 16, 16, 32, 64}, {3, 25, 26, 96, 96}};
  shapes.insert(shapes.end(), {{2, 1, 2, 32, 32, true}, {1, 8, 12, 32, 32, true}});
  while (shapes.size() < 16) {
    shapes.push_back({up_to(3), up_to(18), up_to(18), 32 * up_to(2), 32 * up_to(3), shapes.size() % 2 == 0});
  }
  for (const Shape& shape : shapes) {
    const Index cells = shape.samples * shape.width * shape.height;
    Operand input(cells * shape.inputs, random), output(cells * shape.outputs, random);
    Operand weights(9 * shape.inputs * shape.outputs, random);
    sum_directly(shape, input, weights, output);
    convolve(shape, input.given.data(), weights.given.data(), {}, output.fast.data());
    input_gradient(shape, output.given.data(), weights.given.data(), input.fast.data());
    weight_gradient(shape, input.given.data(), output.given.data(), weights.fast.data());
    for (const Operand* result : {&output, &input, &weights}) {
      EXPECT_LT(result->relative_error(), 3e-6) << shape.width << " x " << shape.height;  // 25 float32 epsilons.
    }
  }
}

}  // namespace
}  // namespace phasecast::learn::winograd
