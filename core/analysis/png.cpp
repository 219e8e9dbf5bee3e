#include <png.h>
#include <zlib.h>

#include <csetjmp>

#include "core/analysis/picture.hpp"
#include "core/error.hpp"

namespace phasecast {
namespace {

void append(png_structp png, png_bytep bytes, std::size_t count) {
  static_cast<std::string*>(png_get_io_ptr(png))->append(bytes, bytes + count);
}

/// libpng's errors jump to the start, so nothing here may need destroying.
bool write(png_structp png, png_infop info, const Image& image, Packing packing, std::string& bytes) {
  if (setjmp(png_jmpbuf(png)) != 0) return false;
  png_set_write_fn(png, &bytes, append, [](png_structp) {});
  png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  png_set_IHDR(png, info, image.width, image.height, 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
  if (packing == Packing::quick) {
    png_set_filter(png, PNG_FILTER_TYPE_DEFAULT, PNG_FILTER_PAETH);
    png_set_compression_level(png, Z_BEST_SPEED);
  }
  png_write_info(png, info);
  for (Index row = 0; row < image.height; ++row) png_write_row(png, &image.rgb[3 * row * image.width]);
  png_write_end(png, info);
  return true;
}

struct Writer {
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);

  Writer() = default;
  ~Writer() { png_destroy_write_struct(&png, &info); }
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
};

}  // namespace

std::string encode_png(const Image& image, Packing packing) {
  const Writer writer;
  std::string bytes;
  bytes.reserve(image.rgb.size() + image.rgb.size() / 2 + 1024);  // So that `append` cannot throw through libpng.
  if (writer.info == nullptr || !write(writer.png, writer.info, image, packing, bytes)) {
    throw Error("cannot encode a PNG picture");
  }
  bytes.shrink_to_fit();
  return bytes;
}

}  // namespace phasecast
