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
  if (width < image.width) {
    Canvas whole(image.width, image.height);
    whole.draw(image, 0, 0, image.width, image.height);
    gdImageCopyResampled(image_.get(), whole.image_.get(), x, y, 0, 0, width, height, image.width, image.height);
    return;
  }
  // libgd would call a function for each pixel.
  std::vector<Index> columns(width);
  for (Index column = 0; column < width; ++column) columns[column] = column * image.width / width;
  for (Index row = 0; row < height; ++row) {
    const std::uint8_t* line = &image.rgb[3 * (row * image.height / height) * image.width];
    std::ranges::transform(columns, image_->tpixels[y + row] + x, [line](Index column) {
      return gdTrueColor(line[3 * column], line[3 * column + 1], line[3 * column + 2]);
    });
  }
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
