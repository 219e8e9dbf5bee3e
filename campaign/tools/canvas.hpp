#pragma once

#include <iosfwd>
#include <memory>
#include <string>
#include <vector>

#include "core/analysis/picture.hpp"

struct gdImageStruct;

namespace phasecast {

/// A white page for pictures and captions, drawn by libgd. Places are in pixels from the top left.
class Canvas {
 public:
  static constexpr int line_height = 22;

  Canvas(int width, int height);

  /// The picture must lie within the page.
  void draw(const Image& image, int x, int y, int width, int height);
  void draw_swatch(const Colour& colour, int x, int y);
  void write(const std::string& text, int x, int y);
  std::string png() const;

 private:
  friend class Animation;

  std::shared_ptr<gdImageStruct> image_;
};

/// Streams a looping GIF. All pages share one palette, so that colours do not flicker.
class Animation {
 public:
  /// Takes at most 254 colours, and adds black and white.
  Animation(std::ostream& out, int width, int height, const std::vector<Colour>& colours);

  void add(const Canvas& page);
  void finish();

 private:
  std::ostream& out_;
  std::shared_ptr<gdImageStruct> indexed_;
  std::vector<short> nearest_;  ///< The palette's index by 6 bits of each channel; -1 until it is needed.
};

}  // namespace phasecast
