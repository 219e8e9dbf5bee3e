#include "learn/leap/canvas.hpp"

#include <algorithm>
#include <numeric>

#include "solver/grid/images.hpp"

namespace phasecast::learn {
namespace {

/// Cells between the grid and a seam. The microstructure screens a disturbance within a few domains.
constexpr Index margin = 64;

std::vector<Index> continued(Index cells, Boundary boundary, Index multiple) {
  const bool periodic = boundary == Boundary::periodic;
  const Index period = period_of(cells, periodic);
  const Index length = std::min(std::lcm(period, multiple), (cells + 2 * margin + multiple - 1) / multiple * multiple);
  std::vector<Index> sources(length);
  for (Index i = 0; i < length; ++i) {
    sources[i] = image_of(i < (length + cells) / 2 ? i : i - length, cells, periodic);
  }
  return sources;
}

}  // namespace

Canvas::Canvas(const Grid& grid, const NetworkSettings& network) : width_(grid.size[0]), height_(grid.size[1]) {
  const Index multiple = patch << (network.filters.size() - 1);
  xs_ = continued(width_, grid.boundary[0], multiple);
  ys_ = continued(height_, grid.boundary[1], multiple);
}

/// Calls visit(place in the image, start of the row in the planes, y) for each row of each patch of a corner.
template <class Visit>
void Canvas::for_each_run(Index planes, Index width, Index height, const Visit& visit) const {
  const Index channels = planes * per_plane, column = size()[1] * channels;
  for (Index x = 0; x < width; ++x) {
    for (Index plane = 0; plane < planes; ++plane) {
      const Index row = (plane * width_ + xs_[x]) * height_;
      Index place = x / patch * column + plane * per_plane + x % patch * patch;
      for (Index y = 0; y < height; y += patch, place += channels) visit(place, row, y);
    }
  }
}

void Canvas::paint(std::span<const float> planes, float* image) const {
  for_each_run(std::ssize(planes) / (width_ * height_), std::ssize(xs_), std::ssize(ys_),
               [&](Index place, Index row, Index y) {
                 if (y + patch <= height_) return void(std::copy_n(&planes[row + y], patch, image + place));
                 for (Index j = 0; j < patch; ++j) image[place + j] = planes[row + ys_[y + j]];
               });
}

void Canvas::crop(const float* image, std::span<float> planes) const {
  for_each_run(std::ssize(planes) / (width_ * height_), width_, height_, [&](Index place, Index row, Index y) {
    if (y + patch <= height_) return void(std::copy_n(image + place, patch, &planes[row + y]));
    std::copy_n(image + place, height_ - y, &planes[row + y]);
  });
}

void Canvas::uncrop(std::span<const float> planes, float* image) const {
  const Index count = std::ssize(planes) / (width_ * height_);
  std::fill_n(image, volume(size()) * count * per_plane, 0.0F);
  for_each_run(count, width_, height_, [&](Index place, Index row, Index y) {
    std::copy_n(&planes[row + y], std::min(patch, height_ - y), image + place);
  });
}

}  // namespace phasecast::learn
