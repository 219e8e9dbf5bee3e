#pragma once

#include <span>
#include <vector>

#include "core/geometry.hpp"
#include "learn/settings.hpp"

namespace phasecast::learn {

/// The periodic image that a leap network works on, whatever the grid's size and boundaries.
///
/// The grid lies in its corner. Where it does not fill the canvas, it goes on as its boundary says: repeated, or
/// mirrored in a wall. Either that continuation closes on itself, or its one seam lies a margin away from the grid.
/// Each pixel holds a square patch of cells: [x][y][plane][x in patch][y in patch].
class Canvas {
 public:
  static constexpr Index patch = 4, per_plane = patch * patch;

  Canvas(const Grid& grid, const NetworkSettings& network);

  /// In pixels.
  Extents size() const { return {std::ssize(xs_) / patch, std::ssize(ys_) / patch, 1}; }

  /// Fills an image from `planes`, [plane][x][y].
  void paint(std::span<const float> planes, float* image) const;

  /// Fills `planes` from the grid's part of an image.
  void crop(const float* image, std::span<float> planes) const;

  /// The transpose of `crop`: as `paint`, but with zeros outside the grid.
  void uncrop(std::span<const float> planes, float* image) const;

 private:
  template <class Visit>
  void for_each_run(Index planes, Index width, Index height, const Visit& visit) const;

  Index width_, height_;        ///< Of the grid.
  std::vector<Index> xs_, ys_;  ///< For each cell of the canvas along an axis, the grid's cell that it shows.
};

}  // namespace phasecast::learn
