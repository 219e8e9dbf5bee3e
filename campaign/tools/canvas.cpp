#include "campaign/tools/canvas.hpp"

#include <gd.h>
#include <gdfontl.h>

#include <algorithm>
#include <cmath>
#include <ostream>

#include "core/error.hpp"

namespace phasecast {
namespace {

constexpr int white = gdTrueColor(255, 255, 255);
constexpr int black = 0;
constexpr int hundredths_per_page = 6;

std::shared_ptr<gdImage> owned(gdImagePtr image) {
  if (image == nullptr) throw Error("cannot allocate a picture");
  return {image, gdImageDestroy};
}

template <class Encoder>
std::string encoded(const Encoder& encode) {
  int size = 0;
  const std::unique_ptr<void, decltype(&gdFree)> bytes(encode(&size), gdFree);
  if (!bytes) throw Error("cannot encode a picture");
  return {static_cast<const char*>(bytes.get()), static_cast<std::size_t>(size)};
}

int level(float channel) { return static_cast<int>(std::lround(255 * channel)); }

}  // namespace

Canvas::Canvas(int width, int height) : image_(owned(gdImageCreateTrueColor(width, height))) {
  for (int y = 0; y < height; ++y) std::fill_n(image_->tpixels[y], width, white);
}

void Canvas::draw(const Image& image, int x, int y, int width, int height) {
  const auto source = owned(gdImageCreateTrueColor(image.width, image.height));
  const std::uint8_t* rgb = image.rgb.data();
  for (int row = 0; row < image.height; ++row) {
    for (int column = 0; column < image.width; ++column, rgb += 3) {
      source->tpixels[row][column] = gdTrueColor(rgb[0], rgb[1], rgb[2]);
    }
  }
  const auto copy = width < image.width ? gdImageCopyResampled : gdImageCopyResized;
  copy(image_.get(), source.get(), x, y, 0, 0, width, height, image.width, image.height);
}

void Canvas::draw_swatch(const Colour& colour, int x, int y) {
  gdImageFilledRectangle(image_.get(), x, y + 4, x + 14, y + line_height - 4,
                         gdTrueColor(level(colour[0]), level(colour[1]), level(colour[2])));
}

void Canvas::write(const std::string& text, int x, int y) {
  std::vector<unsigned char> letters(text.c_str(), text.c_str() + text.size() + 1);
  gdImageString(image_.get(), gdFontGetLarge(), x, y + 3, letters.data(), black);
}

std::string Canvas::png() const {
  return encoded([&](int* size) { return gdImagePngPtr(image_.get(), size); });
}

Animation::Animation(std::ostream& out, int width, int height, const std::vector<Colour>& colours)
    : out_(out), indexed_(owned(gdImageCreate(width, height))), nearest_(1 << 18, -1) {
  gdImageColorAllocate(indexed_.get(), 0, 0, 0);
  gdImageColorAllocate(indexed_.get(), 255, 255, 255);
  for (const Colour& colour : colours) {
    gdImageColorAllocate(indexed_.get(), level(colour[0]), level(colour[1]), level(colour[2]));
  }
  out_ << encoded([&](int* size) { return gdImageGifAnimBeginPtr(indexed_.get(), size, 1, 0); });
}

void Animation::add(const Canvas& page) {
  for (int y = 0; y < indexed_->sy; ++y) {
    for (int x = 0; x < indexed_->sx; ++x) {
      const int pixel = page.image_->tpixels[y][x];
      const int red = gdTrueColorGetRed(pixel), green = gdTrueColorGetGreen(pixel), blue = gdTrueColorGetBlue(pixel);
      short& index = nearest_[(red / 4 * 64 + green / 4) * 64 + blue / 4];
      if (index < 0) index = static_cast<short>(gdImageColorClosest(indexed_.get(), red, green, blue));
      indexed_->pixels[y][x] = static_cast<unsigned char>(index);
    }
  }
  out_ << encoded([&](int* size) {
    return gdImageGifAnimAddPtr(indexed_.get(), size, 0, 0, 0, hundredths_per_page, gdDisposalNone, nullptr);
  });
}

void Animation::finish() { out_ << encoded(gdImageGifAnimEndPtr); }

}  // namespace phasecast
