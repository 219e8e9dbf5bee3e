#include "learn/models/winograd.hpp"

#include <algorithm>
#include <memory>
#include <vector>

#include "learn/models/winograd_tiles.hpp"

namespace phasecast::learn::winograd {
namespace {

constexpr int points = 36;

/// One matrix for each point of a transformed tile. The gaps keep them from sharing cache sets.
class Stack {
 public:
  Stack(Index rows, Index columns)
      : row_step_(columns == panel ? panel : columns + lanes),
        point_step_(rows * row_step_ + lanes),
        storage_(std::make_unique_for_overwrite<Lanes[]>(points * point_step_ / lanes)) {}

  Index row_step() const { return row_step_; }
  float* matrix(int point) const { return reinterpret_cast<float*>(storage_.get()) + point * point_step_; }

  auto reader(Index row, Index column) const {
    return [first = matrix(0) + row * row_step_ + column, step = point_step_](int i, int j) {
      return load(first + (6 * i + j) * step);
    };
  }

  auto writer(Index row, Index column) const {
    return [first = matrix(0) + row * row_step_ + column, step = point_step_](int i, int j, Lanes values) {
      store(first + (6 * i + j) * step, values);
    };
  }

 private:
  Index row_step_, point_step_;
  std::unique_ptr<Lanes[]> storage_;
};

/// For places from -1 on.
Index wrapped(Index place, Index size) {
  while (place >= size) place -= size;
  return place < 0 ? place + size : place;
}

/// A square of cells, which may reach beyond its image.
struct Patch {
  Index x, y, width, height, channels;
  Index first;  ///< Where the values of cell (x, y) are, or would be.

  bool holds(int i, int j) const { return x + i >= 0 && x + i < width && y + j >= 0 && y + j < height; }
  Index place(Index i, Index j) const { return first + (i * height + j) * channels; }
};

/// The images of a batch, cut into tiles of 4x4 cells, which are worked on a block at a time.
struct Tiling {
  Shape shape;
  Index across = (shape.width + 3) / 4, down = (shape.height + 3) / 4;
  Index tiles = shape.samples * across * down;
  /// Large filters are read from far caches, and repay it over larger blocks.
  Index block = shape.inputs * shape.outputs > 64 * Index{128} ? 128 : 32;

  Patch patch(Index tile, Index margin, Index channels) const {
    const Index sample = tile / (across * down), x = tile / down % across * 4 - margin, y = tile % down * 4 - margin;
    return {x, y, shape.width, shape.height, channels, ((sample * shape.width + x) * shape.height + y) * channels};
  }
};

/// Transforms `count` tiles from `first` on into rows of `stack`, and `columns` channels from `channel` on into its
/// columns. Tiles beyond the last repeat it.
template <auto T>
void transform_tiles(const Tiling& tiling, const float* images, Index channels, Index first, Index count, Index channel,
                     Index columns, const Stack& stack) {
  for (Index row = 0; row < count; ++row) {
    const Patch patch = tiling.patch(std::min(first + row, tiling.tiles - 1), (T.columns - 4) / 2, channels);
    const bool wraps = tiling.shape.periodic && T.columns > 4;
    const bool inside = wraps || (patch.holds(0, 0) && patch.holds(T.columns - 1, T.columns - 1));
    const float* lines[T.columns];
    Index steps[T.columns];
    for (int i = 0; i < T.columns; ++i) {
      lines[i] = images + channel + patch.place(wrapped(patch.x + i, patch.width) - patch.x, -patch.y);
      steps[i] = wrapped(patch.y + i, patch.height) * channels;
    }
    for (Index column = 0; column < columns; column += lanes) {
      const auto cell = [&](int i, int j) { return load(lines[i] + steps[j] + column); };
      if (inside) {
        transform<T>(cell, stack.writer(row, column));
      } else {
        transform<T>([&](int i, int j) { return patch.holds(i, j) ? cell(i, j) : Lanes{}; }, stack.writer(row, column));
      }
    }
  }
}

/// Weights in any layout. The nine taps count along rows.
struct Filters {
  const float* first;
  Index input_step, output_step, tap_step;
};

void transform_filters(const Filters& filters, Index inputs, Index first_output, const Stack& stack) {
  for (Index column = 0; column < panel; column += lanes) {
    for (Index input = 0; input < inputs; ++input) {
      const float* taps = filters.first + input * filters.input_step + (first_output + column) * filters.output_step;
      const auto tap = [&](int i, int j) {
        const float* from = taps + (3 * i + j) * filters.tap_step;
        if (filters.output_step == 1) return load(from);
        Lanes values{};
        for (int lane = 0; lane < lanes; ++lane) values[lane] = from[lane * filters.output_step];
        return values;
      };
      transform<filter_transform>(tap, stack.writer(input, column));
    }
  }
}

void write_tiles(const Tiling& tiling, const Stack& products, Index first, Index count, Index channel, Addends addends,
                 float* images) {
  for (Index row = 0; row < count; ++row) {
    const Patch patch = tiling.patch(first + row, 0, tiling.shape.outputs);
    for (Index column = 0; column < panel; column += lanes) {
      const Lanes offset = addends.bias == nullptr ? Lanes{} : load(addends.bias + channel + column);
      transform<output_transform>(products.reader(row, column), [&](int i, int j, Lanes values) {
        if (!patch.holds(i, j)) return;
        const Index place = patch.place(i, j) + channel + column;
        store(images + place, values + (addends.image == nullptr ? offset : offset + load(addends.image + place)));
      });
    }
  }
}

/// A stack for each panel of `channels`; with one block, each is used once, and all can be the same.
class PanelStacks {
 public:
  PanelStacks(const Tiling& tiling, Index rows, Index channels) {
    const Index count = tiling.tiles > tiling.block ? channels / panel : 1;
    stacks_.reserve(count);
    for (Index i = 0; i < count; ++i) stacks_.emplace_back(rows, panel);
  }

  const Stack& of(Index channel) const { return stacks_[channel / panel % stacks_.size()]; }

 private:
  std::vector<Stack> stacks_;
};

void correlate(const Shape& shape, const float* input, const Filters& filters, Addends addends, float* output) {
  const Tiling tiling{shape};
  const Stack tiles(tiling.block, shape.inputs), products(tiling.block, panel);
  const PanelStacks transformed(tiling, shape.inputs, shape.outputs);
  for (Index first = 0; first < tiling.tiles; first += tiling.block) {
    const Index count = std::min(tiling.block, tiling.tiles - first), rows = (count + strip - 1) / strip * strip;
    transform_tiles<image_transform>(tiling, input, shape.inputs, first, rows, 0, shape.inputs, tiles);
    for (Index channel = 0; channel < shape.outputs; channel += panel) {
      const Stack& weights = transformed.of(channel);
      if (first == 0) transform_filters(filters, shape.inputs, channel, weights);
      for (int point = 0; point < points; ++point) {
        multiply(tiles.matrix(point), tiles.row_step(), 1, weights.matrix(point), products.matrix(point), rows,
                 shape.inputs, false);
      }
      write_tiles(tiling, products, first, count, channel, addends, output);
    }
  }
}

void write_filters(const Shape& shape, const Stack& sums, Index channel, float* weights) {
  for (Index output = 0; output < shape.outputs; ++output) {
    for (Index column = 0; column < panel; column += lanes) {
      transform<filter_transform.transposed()>(sums.reader(output, column), [&](int i, int j, Lanes values) {
        store(weights + (9 * output + Index{3} * i + j) * shape.inputs + channel + column, values);
      });
    }
  }
}

}  // namespace

bool suits(const Shape& shape) { return lanes >= 8 && shape.inputs % panel == 0 && shape.outputs % panel == 0; }

void convolve(const Shape& shape, const float* input, const float* weights, Addends addends, float* output) {
  correlate(shape, input, {weights, 1, 9 * shape.inputs, shape.inputs}, addends, output);
}

// A convolution from outputs to inputs, with the taps in reverse.
void input_gradient(const Shape& shape, const float* output_gradient, const float* weights, float* result) {
  correlate({shape.samples, shape.width, shape.height, shape.outputs, shape.inputs, shape.periodic}, output_gradient,
            {weights + 8 * shape.inputs, 9 * shape.inputs, 1, -shape.inputs}, {}, result);
}

// Each step of `convolve` is linear, so its gradient is their transposes in reverse.
void weight_gradient(const Shape& shape, const float* input, const float* output_gradient, float* weights) {
  const Tiling tiling{shape};
  const Stack errors(tiling.block, shape.outputs), tiles(tiling.block, panel);
  const PanelStacks all_sums(tiling, shape.outputs, shape.inputs);
  for (Index first = 0; first < tiling.tiles; first += tiling.block) {
    const Index count = std::min(tiling.block, tiling.tiles - first);
    transform_tiles<output_transform.transposed()>(tiling, output_gradient, shape.outputs, first, count, 0,
                                                   shape.outputs, errors);
    for (Index channel = 0; channel < shape.inputs; channel += panel) {
      const Stack& sums = all_sums.of(channel);
      transform_tiles<image_transform>(tiling, input, shape.inputs, first, count, channel, panel, tiles);
      for (int point = 0; point < points; ++point) {
        multiply(errors.matrix(point), 1, errors.row_step(), tiles.matrix(point), sums.matrix(point), shape.outputs,
                 count, first > 0);
      }
      if (first + count == tiling.tiles) write_filters(shape, sums, channel, weights);
    }
  }
}

}  // namespace phasecast::learn::winograd
